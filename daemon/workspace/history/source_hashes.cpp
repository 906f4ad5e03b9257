#include "daemon/workspace/history/source_hashes.h"

#include <sys/stat.h>

#include <optional>

#include "daemon/profile/line_match.h"
#include "protocol/run.pb.h"
#include "protocol/text.h"
#include "runners/storage/text_file.h"

namespace heaplight::workspace {
namespace {

constexpr off_t largest_source_bytes = 16 << 20;

std::optional<std::string> text_unchanged_since(const std::string& file, std::chrono::system_clock::time_point time) {
  struct stat status{};
  const auto is_unchanged = [&] {
    // The time of the last change of any kind: an old file that is moved into place keeps its time of modification.
    return stat(file.c_str(), &status) == 0 &&
           std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec) <=
               time.time_since_epoch();
  };
  if (!file.starts_with('/') || !is_unchanged() || status.st_size > largest_source_bytes) return std::nullopt;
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

}  // namespace heaplight::workspace
