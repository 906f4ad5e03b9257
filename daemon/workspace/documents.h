// What the editor has open: its folders, and the text of its files. Only the event loop may use it.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/profile/builder.h"

namespace heaplight::workspace {

/// With every symbolic link followed, as far as the path exists.
std::filesystem::path real_path(const std::filesystem::path& path);

struct OpenFile {
  std::string uri;  ///< As the editor spells it.
  std::string text;
};

/// By real path. Any thread may read a copy.
using OpenFiles = std::map<std::filesystem::path, std::shared_ptr<const OpenFile>>;

/// A file is the same file whichever symbolic links lead to it.
class Documents {
 public:
  void set_text(const std::filesystem::path& file, const std::string& uri, std::string_view text);
  void close(const std::filesystem::path& file);
  /// Nothing unless the file is open.
  [[nodiscard]] std::optional<std::string> text(const std::filesystem::path& file) const;
  [[nodiscard]] const OpenFiles& open_files() const { return open_files_; }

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

  OpenFiles open_files_;
  std::vector<std::string> folders_;
  std::vector<LinkedFolder> linked_folders_;
};

}  // namespace heaplight::workspace
