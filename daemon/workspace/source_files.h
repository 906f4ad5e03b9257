// The source that views may show. A profile can name any file, so only those in known places are read.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/views/context.h"

namespace heaplight::workspace {

/// One thread at a time may use it.
class SourceFiles {
 public:
  /// Reads under `folders`, the current folder, the source roots of their settings, and the toolchains' folders,
  /// wherever symbolic links really lead. `run_start_unix_ms` is 0 when unknown.
  SourceFiles(std::vector<std::string> folders, std::int64_t run_start_unix_ms);

  /// Never null. A file that cannot or may not be read has a problem instead of lines.
  std::shared_ptr<const views::SourceText> text(const std::string& file);
  /// All of it, as clean UTF-8. Throws UserError.
  std::string content(const std::string& file);

 private:
  views::SourceText read(const std::string& file);
  bool is_allowed(const std::filesystem::path& real);

  std::vector<std::string> folders_;
  std::int64_t run_start_unix_ms_;
  std::optional<std::vector<std::string>> real_roots_;  ///< Most views never need them.
  std::map<std::string, std::shared_ptr<const views::SourceText>> texts_;
  std::uintmax_t kept_bytes_ = 0;
};

/// Whether the file was written after that time, which is 0 when unknown.
bool was_changed_since(const std::filesystem::path& file, std::int64_t unix_ms);

}  // namespace heaplight::workspace
