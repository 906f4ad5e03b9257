#include "daemon/workspace/history/entry_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "protocol/file.h"
#include "protocol/generated/messages_json.h"
#include "protocol/run.pb.h"
#include "protocol/run_file.h"
#include "runners/process/descriptor.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using runners::Descriptor;

constexpr std::int64_t longest_summary_bytes = 1 << 20;

[[noreturn]] void fail_to_write(const fs::path& entry) {
  throw UserError(fmt::format("Cannot write {}: {}.", entry.string(), std::generic_category().message(errno)),
                  "Check its folder and the free space, or set XDG_STATE_HOME to another.");
}

std::string summary_line(const EntrySummary& summary, std::int64_t run_bytes) {
  messages::Json json = messages::Json::object();
  messages::write_field(json, "run_bytes", run_bytes);
  messages::write_field(json, "start_unix_ms", summary.start_unix_ms);
  messages::write_field(json, "result", summary.result);
  messages::write_field(json, "totals", summary.totals);
  messages::write_field(json, "sources", summary.sources);
  return '\n' + messages::serialize(json) + '\n';
}

/// Another process may have written a run of its own to the same path.
bool is_run_of(const fs::path& file, std::int64_t start_unix_ms) {
  bool is_same = false;
  const records::Ending ending = records::read_run_file(file, [&](const records::Record& record) {
    if (record.has_header()) is_same = record.header().start_unix_ms() == start_unix_ms;
  });
  return is_same && ending == records::Ending::complete;
}

fs::path path_of(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

/// The file's last line, and how many bytes come before its line break.
std::pair<std::string, std::int64_t> last_line(const fs::path& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const std::int64_t size = file.tellg();
  for (std::int64_t wanted = 4096; size > 0 && wanted <= longest_summary_bytes; wanted *= 16) {
    std::string tail(std::min(wanted, size), '\0');
    const std::int64_t offset = size - std::ssize(tail);
    if (!file.seekg(offset).read(tail.data(), std::ssize(tail)) || tail.back() != '\n') break;
    tail.pop_back();
    if (const std::size_t start = tail.rfind('\n'); start != std::string::npos) {
      return {tail.substr(start + 1), offset + static_cast<std::int64_t>(start)};
    }
  }
  return {};
}

}  // namespace

void write_entry(const fs::path& entry, const fs::path& run, const EntrySummary& summary) {
  const Descriptor source(open(run.c_str(), O_RDONLY | O_CLOEXEC));
  if (!source || !is_run_of(path_of(source), summary.start_unix_ms)) return;

  // The draft has no name, so a kill leaves nothing. Where the file system cannot do that, the entry is written in
  // place, and is skipped for as long as it has no summary.
  Descriptor file(open(entry.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  const bool is_draft = static_cast<bool>(file);
  if (!is_draft) file = Descriptor(open(entry.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600));
  if (!file && errno == EEXIST) return;
  if (!file) fail_to_write(entry);

  InputFile input(path_of(source));
  std::int64_t run_bytes = 0;
  for (std::string bytes; !(bytes = input.read(1 << 20)).empty(); run_bytes += std::ssize(bytes)) {
    write_all(file.get(), bytes, entry.native());
  }
  write_all(file.get(), summary_line(summary, run_bytes), entry.native());
  if (is_draft && linkat(AT_FDCWD, path_of(file).c_str(), AT_FDCWD, entry.c_str(), AT_SYMLINK_FOLLOW) != 0 &&
      errno != EEXIST) {
    fail_to_write(entry);
  }
}

std::optional<EntrySummary> read_entry(const fs::path& entry) {
  const auto [line, run_bytes] = last_line(entry);
  const messages::Json json = messages::Json::parse(line, nullptr, false);
  try {
    const messages::JsonReader fields(json, "summary");
    if (messages::decoded<std::int64_t>(fields.field("run_bytes")) != run_bytes) return std::nullopt;
    EntrySummary summary;
    messages::read_field(fields, "start_unix_ms", summary.start_unix_ms);
    messages::read_field(fields, "result", summary.result);
    messages::read_field(fields, "totals", summary.totals);
    messages::read_field(fields, "sources", summary.sources);
    return summary;
  } catch (const messages::DecodeError&) {
    return std::nullopt;
  }
}

}  // namespace heaplight::workspace
