#include "daemon/workspace/run_cache.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <ctime>
#include <string>
#include <system_error>
#include <vector>

#include "protocol/file.h"
#include "runners/storage/text_file.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

std::string local_time_text() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", localtime_r(&now, &parts))};
}

bool is_being_written(const fs::path& file) {
  try {
    return InputFile(file).is_being_written();
  } catch (const UserError&) {
    return false;
  }
}

}  // namespace

fs::path new_cached_run_path(const fs::path& cache, std::string_view title) {
  const fs::path folder = cache / "runs";
  runners::make_folder(folder);

  std::string name(title.substr(0, 60));
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '_');
  static std::atomic<unsigned> runs = 0;
  return folder / fmt::format("{}-{}-{}.{}.run", local_time_text(), name, getpid(), ++runs);
}

void prune_run_cache(const fs::path& folder, CacheLimits limits) {
  struct Stored {
    fs::file_time_type written;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<Stored> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code gone;
    Stored file{entry->last_write_time(gone), entry->file_size(gone), entry->path()};
    // A draft is left behind only when Heaplight is killed while it compacts.
    if (!gone && (file.path.extension() == ".run" || file.path.extension() == ".tmp")) files.push_back(file);
  }
  std::ranges::sort(files, std::greater(), &Stored::written);

  std::uintmax_t bytes = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    bytes += files[i].bytes;
    const bool is_over = i > 0 && (i >= limits.files || bytes > limits.bytes);
    if (is_over && !is_being_written(files[i].path)) fs::remove(files[i].path, error);
  }
}

}  // namespace heaplight::workspace
