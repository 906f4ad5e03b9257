// Runs CMake in one build folder, which no other run may use meanwhile.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runners/native/builds/build_step.h"
#include "runners/native/cmake/executables.h"
#include "runners/native/cmake/presets.h"
#include "runners/process/child.h"
#include "runners/runner.h"
#include "runners/storage/folder_lock.h"

namespace heaplight::runners::native::cmake {

/// A failure of CMake or of the build is a UserError, and a stop is Cancelled.
class BuildFolder {
 public:
  /// Waits until the folder is free.
  BuildFolder(std::filesystem::path project, std::filesystem::path folder, Environment environment, RunHost& host);

  /// Without `options`, an existing build keeps its own.
  void configure(const std::vector<std::string>& options = {});

  /// Configures again only if CMake's inputs have changed, or the file is new and a glob may want it.
  std::vector<Executable> executables_of(const std::filesystem::path& file);

  /// `requested` is as for `run_build`.
  void build(const Executable& executable, RequestTime requested);

  /// `cmake` or `ctest`, of the CMake that configured this folder, with the folder's environment.
  [[nodiscard]] Command command(const std::string& tool) const;

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  /// As the build spells it.
  [[nodiscard]] const std::filesystem::path& project() const { return project_; }
  [[nodiscard]] const Cache& cache() const { return cache_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] const std::shared_ptr<FolderLock>& lock() const { return lock_; }

  /// Lets other runs in. Nothing more may be run here after that.
  void release() { lock_->release(); }

  /// Call it after changing the cache by any other means than `configure`.
  void read_cache_again();

 private:
  [[nodiscard]] Command build_command(const Executable& executable) const;

  std::filesystem::path project_;
  std::filesystem::path folder_;
  Environment environment_;
  RunHost* host_;
  std::shared_ptr<FolderLock> lock_;
  Cache cache_;
  bool was_just_configured_ = false;
};

}  // namespace heaplight::runners::native::cmake
