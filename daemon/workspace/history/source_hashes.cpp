#include "daemon/workspace/history/source_hashes.h"

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "daemon/profile/line_match.h"
#include "protocol/run.pb.h"
#include "protocol/text.h"
#include "runners/storage/text_file.h"

namespace heaplight::workspace {
namespace {

constexpr off_t largest_hashed_bytes = 16 << 20;

std::optional<std::string> text_unchanged_since(const std::string& file, std::chrono::system_clock::time_point time) {
  struct stat status{};
  const auto is_unchanged = [&] {
    // The time of the last change of any kind: an old file that is moved into place keeps its time of modification.
    return stat(file.c_str(), &status) == 0 &&
           std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec) <=
               time.time_since_epoch();
  };
  if (!file.starts_with('/') || !is_unchanged() || status.st_size > largest_hashed_bytes) return std::nullopt;
  std::optional<std::string> text = runners::read_text(file);
  return is_unchanged() ? text : std::nullopt;
}

}  // namespace

void record_source_files(const std::set<std::string>& files, std::chrono::system_clock::time_point build_start,
                         const records::RecordHandler& handler) {
  for (const std::string& file : files) {
    const std::optional<std::string> text = text_unchanged_since(file, build_start);
    if (!text) continue;
    const profile::LineHashes hashes = profile::hash_lines(decode_text(*text));
    records::Record record;
    record.mutable_source_file()->set_path(file);
    record.mutable_source_file()->mutable_line_hashes()->Add(hashes.begin(), hashes.end());
    handler(record);
  }
}

void drop_files_newer_than_their_code(std::set<std::string>& files, const profile::Profile& profile) {
  std::set<std::pair<profile::FileId, std::string_view>> seen;
  for (std::size_t i = 0; i < profile.frames.size(); ++i) {
    const profile::Frame& frame = profile.frames[static_cast<profile::FrameId>(i)];
    const profile::Function& function = profile.functions[frame.function];
    if (!function.is_user || !seen.emplace(frame.file, function.module_path).second) continue;
    // A module that is gone has the earliest time there is.
    std::error_code ignored;
    const std::string& file = profile.files[frame.file];
    if (std::filesystem::last_write_time(file, ignored) >
        std::filesystem::last_write_time(function.module_path, ignored)) {
      files.erase(file);
    }
  }
}

}  // namespace heaplight::workspace
