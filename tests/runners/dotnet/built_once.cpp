#include "tests/runners/dotnet/built_once.h"

#include <functional>

#include "runners/storage/folder_lock.h"
#include "runners/storage/text_file.h"
#include "tests/runners/listening_host.h"
#include "tests/runners/output_of.h"
#include "tests/support/tools.h"

namespace heaplight::runners::dotnet {
namespace {

namespace fs = std::filesystem;

/// Returns what tells this version of the sources from others.
std::string copy_sources(const fs::path& from, const fs::path& to) {
  std::size_t version = 0;
  for (const auto& file : fs::directory_iterator(from)) {
    if (!file.is_regular_file()) continue;
    const std::string text = read_text(file).value();
    if (const fs::path copy = to / file.path().filename(); read_text(copy) != text) write_text(copy, text);
    version += std::hash<std::string>()(text);
  }
  return std::to_string(version);
}

}  // namespace

fs::path built_once(const fs::path& project, const std::string& configuration) {
  const fs::path folder = test::heaplight_binary().parent_path().parent_path() / "tests/dotnet" / project.filename();
  test::ListeningHost host;
  const FolderLock lock = FolderLock::acquire(folder, host);
  const std::string version = copy_sources(HEAPLIGHT_SOURCE_DIR "/tests/runners/dotnet" / project, folder);
  fs::path output = folder / "bin" / configuration;
  if (read_text(output / "version") != version) {
    test::output_of({{"dotnet", "build", "--disable-build-servers", "-c", configuration, "-o", output}, folder});
    write_text(output / "version", version);
  }
  return output;
}

}  // namespace heaplight::runners::dotnet
