#include "daemon/workspace/settings/selector.h"

#include "daemon/profile/pattern.h"

namespace heaplight::workspace {

namespace fs = std::filesystem;

Selector Selector::read(const Setting& entry) {
  Selector selector;
  if (const Setting* name = entry.find("name"); name != nullptr && name->text() != "*") selector.name = name->text();
  if (const Setting* file = entry.find("file")) {
    selector.file = file->path_pattern();
    if (!selector.file.starts_with('*')) selector.file = project_path(selector.file);
  }
  return selector;
}

bool Selector::fits(const std::string& test_name, const fs::path& test_file) const {
  return (name.empty() || profile::fits(test_name, name)) && fits_file(test_file);
}

bool Selector::fits_file(const fs::path& test_file) const {
  return file.empty() || profile::fits(test_file.native(), file) || profile::fits(test_file.native(), file + "/*");
}

bool Selector::is_one_name() const { return !name.empty() && name.find('*') == std::string::npos; }

int Selector::closeness(const std::string& test_name) const {
  return (name.empty() ? 0 : name == test_name ? 4 : 2) + (file.empty() ? 0 : 1);
}

fs::path project_path(const fs::path& path) {
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  const fs::path real = fs::is_directory(whole, error)
                            ? fs::canonical(whole, error)
                            : fs::weakly_canonical(whole.parent_path(), error) / whole.filename();
  return error ? whole : real;
}

}  // namespace heaplight::workspace
