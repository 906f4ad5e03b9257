#include "runners/storage/text_file.h"

#include <fmt/format.h>

#include "protocol/file.h"

namespace heaplight::runners {

namespace fs = std::filesystem;

std::optional<std::string> read_text(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  try {
    return InputFile(file).read_rest();
  } catch (const UserError&) {
    return std::nullopt;
  }
}

void write_text(const fs::path& file, std::string_view text) {
  make_folder(file.parent_path());
  OutputFile output(file);
  output.write(text);
  output.publish();
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error) return;
  throw UserError(fmt::format("Cannot make the folder {}: {}.", folder.string(), error.message()),
                  "Check its permissions and the free space. XDG_CACHE_HOME and XDG_STATE_HOME move Heaplight's own.");
}

}  // namespace heaplight::runners
