#include "daemon/workspace/history/history.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <limits>
#include <system_error>
#include <thread>
#include <tuple>

#include "daemon/workspace/history/storing.h"
#include "protocol/file.h"
#include "protocol/stable_hash.h"
#include "runners/process/descriptor.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using messages::BaselineKind;
using runners::Descriptor;

constexpr const char* pin_name = "pinned";
constexpr std::int64_t end_of_time = std::numeric_limits<std::int64_t>::max();

fs::path history_folder() { return runners::state_folder() / "history"; }

fs::path entry_path(const fs::path& folder, std::int64_t start_unix_ms) {
  return folder / fmt::format("{}.run", start_unix_ms);
}

/// Writers take turns. Readers need no turn, since each change is one system call.
Descriptor lock_history() {
  runners::make_folder(history_folder());
  Descriptor folder(open(history_folder().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // One that was suspended during its turn must not hold up every other run.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw UserError(fmt::format("Another process keeps {} locked.", history_folder().string()),
                      "Resume or end the Heaplight that is suspended.");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return folder;
}

std::vector<fs::path> paths_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  return paths;
}

std::optional<std::int64_t> time_before(std::string_view text, std::string_view ending) {
  std::int64_t time = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), time);
  return error == std::errc() && std::string_view(end, text.end()) == ending ? std::optional(time) : std::nullopt;
}

/// Of a test's entries, newest first.
std::vector<std::int64_t> start_times(const fs::path& folder) {
  std::vector<std::int64_t> times;
  for (const fs::path& path : paths_in(folder)) {
    if (const auto time = time_before(path.filename().native(), ".run")) times.push_back(*time);
  }
  std::ranges::sort(times, std::greater());
  return times;
}

std::optional<std::int64_t> pinned_time(const fs::path& folder) {
  return time_before(runners::read_text(folder / pin_name).value_or(""), "\n");
}

/// A run that crashed or was skipped did only part of the work, so all the rest would look like growth.
std::optional<EntrySummary> previous_run(const fs::path& folder, std::int64_t start_unix_ms) {
  for (const std::int64_t time : start_times(folder)) {
    if (time >= start_unix_ms) continue;
    std::optional<EntrySummary> run = read_entry(entry_path(folder, time));
    if (run && run->result != messages::RunResult::crashed && run->result != messages::RunResult::skipped) return run;
  }
  return std::nullopt;
}

std::optional<EntrySummary> baseline_run(const fs::path& folder, BaselineKind kind, std::int64_t start_unix_ms) {
  if (kind == BaselineKind::previous) return previous_run(folder, start_unix_ms);
  const std::optional<std::int64_t> time = pinned_time(folder);
  return time && time != start_unix_ms ? read_entry(entry_path(folder, *time)) : std::nullopt;
}

messages::HistoryEntry entry_of(const fs::path& folder, EntrySummary run) {
  return {entry_path(folder, run.start_unix_ms), run.start_unix_ms, run.result, std::move(run.totals),
          pinned_time(folder) == run.start_unix_ms};
}

/// The run that was just added and the one before it stay, whatever their size. Of the others, the newest of each
/// test go last, so that one busy test does not cost the rest their baselines.
void prune(const fs::path& own_folder, std::int64_t start_unix_ms, const HistoryLimits& limits) {
  struct Stored {
    bool is_needed;
    bool is_recent;
    std::int64_t start_unix_ms;
    fs::path path;
  };
  const std::optional<EntrySummary> previous = previous_run(own_folder, start_unix_ms);
  std::vector<Stored> runs;
  std::error_code ignored;
  for (const fs::path& folder : paths_in(history_folder())) {
    const std::optional<std::int64_t> pinned = pinned_time(folder);
    std::size_t newer = 0;
    for (const std::int64_t time : start_times(folder)) {
      if (time == pinned) continue;
      const bool is_needed =
          folder == own_folder && (time == start_unix_ms || (previous && time == previous->start_unix_ms));
      if (is_needed || newer < limits.runs_per_test) {
        runs.push_back({is_needed, newer++ < 2, time, entry_path(folder, time)});
      } else {
        fs::remove(entry_path(folder, time), ignored);
      }
    }
  }
  std::ranges::sort(runs, std::greater(),
                    [](const Stored& run) { return std::tuple(run.is_needed, run.is_recent, run.start_unix_ms); });
  std::uintmax_t bytes = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::error_code error;
    if (const std::uintmax_t size = fs::file_size(runs[i].path, error); !error) bytes += size;
    if (runs[i].is_needed || (i < limits.runs && bytes <= limits.bytes)) continue;
    fs::remove(runs[i].path, ignored);
    // This takes only an empty folder.
    fs::remove(runs[i].path.parent_path(), ignored);
  }
}

}  // namespace

std::string test_id(const fs::path& file, const std::string& name) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(file, error), error);
  if (error) real = file;
  const std::uint64_t hash = stable_hash(real.native() + '\0' + name);
  std::string readable = name.substr(0, 60);
  std::ranges::replace_if(readable, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return fmt::format("{}-{:016x}", readable, hash);
}

messages::History history_of(const std::string& test_id) {
  const fs::path folder = history_folder() / test_id;
  messages::History history;
  for (const std::int64_t time : start_times(folder)) {
    if (auto run = read_entry(entry_path(folder, time))) history.entries.push_back(entry_of(folder, std::move(*run)));
  }
  return history;
}

std::optional<messages::HistoryEntry> find_baseline(const std::string& test_id, BaselineKind kind,
                                                    std::int64_t start_unix_ms) {
  const fs::path folder = history_folder() / test_id;
  std::optional<EntrySummary> run = baseline_run(folder, kind, start_unix_ms);
  return run ? std::optional(entry_of(folder, std::move(*run))) : std::nullopt;
}

void pin_run(const std::string& test_id, std::optional<std::int64_t> start_unix_ms) {
  const Descriptor lock = lock_history();
  const fs::path folder = history_folder() / test_id;
  const fs::path pin = folder / pin_name;
  const auto failure = [&] {
    return UserError(fmt::format("Cannot write {}: {}.", pin.string(), std::generic_category().message(errno)),
                     "Check its folder's permissions.");
  };
  if (!start_unix_ms) {
    if (unlink(pin.c_str()) != 0 && errno != ENOENT) throw failure();
    return;
  }
  if (!read_entry(entry_path(folder, *start_unix_ms))) {
    throw UserError("That run is not in its test's history.", "Profile the test again, let it end, and pin that run.");
  }
  // Every pin is as long as every other, so one write replaces it and no draft is needed.
  const std::string text = fmt::format("{:020}\n", *start_unix_ms);
  const Descriptor file(open(pin.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file || ftruncate(file.get(), std::ssize(text)) != 0) throw failure();
  write_all(file.get(), text, pin.native());
}

void add_to_history(const std::string& test_id, const fs::path& run, const EntrySummary& summary,
                    HistoryLimits limits) {
  const Descriptor lock = lock_history();
  const fs::path folder = history_folder() / test_id;
  runners::make_folder(folder);
  write_entry(entry_path(folder, summary.start_unix_ms), run, summary);
  prune(folder, summary.start_unix_ms, limits);
}

std::vector<std::string> sources_of_baselines(const std::string& test_id) {
  std::vector<std::string> sources;
  for (const BaselineKind kind : {BaselineKind::previous, BaselineKind::pinned}) {
    if (const auto run = baseline_run(history_folder() / test_id, kind, end_of_time)) {
      sources.insert(sources.end(), run->sources.begin(), run->sources.end());
    }
  }
  return sources;
}

}  // namespace heaplight::workspace
