#include "daemon/web/panel_files.h"

#include <fmt/format.h>

#include <filesystem>

#include "protocol/file.h"

namespace heaplight::web {

std::string read_panel_file(std::string_view name) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path prefix = fs::read_symlink("/proc/self/exe", error).parent_path().parent_path();
  const fs::path path = prefix / HEAPLIGHT_PANEL_DIR / name;
  if (!fs::is_regular_file(path, error)) {
    throw UserError(fmt::format("Heaplight's web page is not installed: there is no {}.", path.string()),
                    "Run `./dev build` in Heaplight's source folder. If you installed Heaplight, then "
                    "install it again, and keep its bin and share folders together.");
  }
  return InputFile(path).read_rest();
}

}  // namespace heaplight::web
