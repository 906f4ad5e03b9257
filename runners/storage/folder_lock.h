// Keeps two runs, of one Heaplight or of two, out of one folder. It leaves no file behind.
#pragma once

#include <filesystem>
#include <optional>

#include "runners/process/descriptor.h"
#include "runners/runner.h"

namespace heaplight::runners {

class FolderLock {
 public:
  /// Makes the folder if need be, and waits for its turn. Throws Cancelled if the host stops the run.
  static FolderLock acquire(const std::filesystem::path& folder, RunHost& host);

  /// Nothing if another run has the folder.
  static std::optional<FolderLock> try_acquire(const std::filesystem::path& folder);

  void release() { folder_.reset(); }

 private:
  explicit FolderLock(Descriptor folder) : folder_(std::move(folder)) {}

  Descriptor folder_;
};

}  // namespace heaplight::runners
