#include "daemon/workspace/documents.h"

#include <system_error>

#include "protocol/text.h"

namespace heaplight::workspace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

void Documents::set_text(const fs::path& file, const std::string& uri, std::string_view text) {
  open_files_[real_path(file)] = std::make_shared<const OpenFile>(OpenFile{uri, decode_text(text)});
}

void Documents::close(const fs::path& file) { open_files_.erase(real_path(file)); }

std::optional<std::string> Documents::text(const fs::path& file) const {
  const auto found = open_files_.find(real_path(file));
  return found != open_files_.end() ? std::optional(found->second->text) : std::nullopt;
}

void Documents::add_folder(const fs::path& folder) {
  folders_.push_back(folder);
  LinkedFolder paths{real_path(folder) / "", folder / ""};
  if (paths.real != paths.in_editor) linked_folders_.push_back(std::move(paths));
}

profile::SourcePathMap Documents::editor_paths() const {
  return [folders = linked_folders_](const std::string& path) {
    for (const auto& [real, in_editor] : folders) {
      if (path.starts_with(real) && !path.starts_with(in_editor)) return in_editor + path.substr(real.size());
    }
    return path;
  };
}

}  // namespace heaplight::workspace
