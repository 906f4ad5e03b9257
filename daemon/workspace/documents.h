// What the editor has open: its folders, and the text of its files. Only the event loop may use it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/profile/builder.h"

namespace heaplight::workspace {

/// A file is the same file whichever symbolic links lead to it.
class Documents {
 public:
  void set_text(const std::filesystem::path& file, std::string_view text);
  void close(const std::filesystem::path& file);
  /// Nothing unless the file is open.
  [[nodiscard]] std::optional<std::string> text(const std::filesystem::path& file) const;

  void add_folder(const std::filesystem::path& folder);
  [[nodiscard]] const std::vector<std::string>& folders() const { return folders_; }
  /// Respells a compiler's real paths by way of the links through which the editor opened its folders;
  /// otherwise a jump to a frame would open a second copy of the file. Any thread may call the result.
  [[nodiscard]] profile::SourcePathMap editor_paths() const;

 private:
  struct LinkedFolder {
    std::string real;
    std::string in_editor;
  };

  std::map<std::filesystem::path, std::string> texts_;
  std::vector<std::string> folders_;
  std::vector<LinkedFolder> linked_folders_;
};

}  // namespace heaplight::workspace
