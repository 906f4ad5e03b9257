// Keeps two runs, of one Heaplight or of two, out of one folder. It leaves no file behind.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "runners/process/descriptor.h"
#include "runners/runner.h"

namespace heaplight::runners {

class FolderLock {
 public:
  /// Runs that only read may have a folder together.
  enum class Use : std::uint8_t { alone, shared };

  /// Makes the folder if need be, and waits for its turn. Throws Cancelled if the host stops the run.
  static FolderLock acquire(const std::filesystem::path& folder, RunHost& host, Use use = Use::alone);

  /// Nothing if another run has the folder, or has just removed it.
  static std::optional<FolderLock> try_acquire(const std::filesystem::path& folder, Use use = Use::alone);

  /// Lets other runs in. The folder stays in use for as long as this object lives.
  void release();
  /// Whether any other FolderLock on the folder exists, released or not.
  [[nodiscard]] bool has_other_users() const;

 private:
  explicit FolderLock(Descriptor folder) : folder_(std::move(folder)) {}

  Descriptor folder_;
};

}  // namespace heaplight::runners
