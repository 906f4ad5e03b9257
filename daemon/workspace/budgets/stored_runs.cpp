#include "daemon/workspace/budgets/stored_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <limits>
#include <utility>

#include "daemon/workspace/history/history.h"
#include "daemon/workspace/profile_source.h"
#include "daemon/workspace/settings/setting.h"
#include "protocol/run.pb.h"
#include "protocol/run_file.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

records::Header header_of(const fs::path& path) {
  struct HasHeader : std::exception {};
  records::Header header;
  try {
    records::read_run_file(path, [&](const records::Record& record) {
      header = record.header();
      throw HasHeader();
    });
  } catch (const HasHeader&) {
    return header;
  }
  return header;
}

/// Checkouts differ only in how their paths start.
std::ptrdiff_t common_end_size(const fs::path& one, const fs::path& other) {
  const std::string& text = one.native();
  return std::mismatch(text.rbegin(), text.rend(), other.native().rbegin(), other.native().rend()).first -
         text.rbegin();
}

}  // namespace

StoredRuns::StoredRuns(const std::vector<std::string>& sources) {
  for (const std::string& source : sources) {
    std::error_code ignored;
    if (source == "pinned" || source == "previous") {
      from_history_.push_back(source == "pinned" ? messages::BaselineKind::pinned : messages::BaselineKind::previous);
    } else if (fs::is_directory(source, ignored)) {
      add_folder(source);
    } else {
      add(source);
    }
  }
}

void StoredRuns::add(const fs::path& path) {
  const records::Header header = header_of(path);
  if (!header.has_test()) {
    throw UserError(fmt::format("{} is not the run of a test.", path.string()),
                    "Give runs that `heaplight test` or `heaplight check` wrote with -o.");
  }
  by_name_[header.test().name()].push_back({path, header.test().file(), header.start_unix_ms()});
}

void StoredRuns::add_folder(const fs::path& folder) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error); !error && entry != fs::recursive_directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().extension() != ".run" || !entry->is_regular_file(ignored)) continue;
    try {
      add(entry->path());
    } catch (const UserError&) {
      // A folder may hold other things. A test that is left without a baseline says so.
      continue;
    }
  }
  if (error) {
    throw UserError(fmt::format("Cannot read {}: {}.", folder.string(), error.message()), "Check its permissions.");
  }
}

std::optional<fs::path> StoredRuns::find(const std::string& name, const fs::path& file) const {
  if (const auto named = by_name_.find(name); named != by_name_.end()) {
    const Stored& best = *std::ranges::max_element(named->second, {}, [&](const Stored& run) {
      return std::pair(common_end_size(run.test_file, file), run.start_unix_ms);
    });
    // Another file's test of this name is another test.
    if (best.test_file.filename() == file.filename()) return best.path;
  }
  for (const messages::BaselineKind kind : from_history_) {
    // The run that is compared has yet to start.
    const auto entry = find_baseline(test_id(file, name), kind, std::numeric_limits<std::int64_t>::max());
    if (entry) return entry->path;
  }
  return std::nullopt;
}

std::shared_ptr<const profile::Profile> StoredRuns::open(const std::string& name, const fs::path& file,
                                                         std::vector<messages::Note>& warnings) const {
  try {
    if (const std::optional<fs::path> path = find(name, file)) {
      const fs::path project = settings_at_or_above(file.parent_path()).value_or(file).parent_path();
      return open_profile({.location = *path, .source_roots = {project}});
    }
    if (from_history_.empty()) {
      warnings.push_back({messages::NoteLevel::warning, "The baseline has no run of this test.",
                          "Store one with `heaplight check -o FOLDER`."});
    }
  } catch (const UserError& error) {
    warnings.push_back({messages::NoteLevel::warning, error.what(), error.next_step()});
  }
  return nullptr;
}

}  // namespace heaplight::workspace
