#include "daemon/workspace/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "daemon/views/controls.h"
#include "daemon/views/run_info.h"
#include "daemon/workspace/history/history.h"
#include "daemon/workspace/history/source_hashes.h"
#include "daemon/workspace/history/storing.h"
#include "daemon/workspace/monitor/monitor.h"
#include "daemon/workspace/settings.h"
#include "protocol/run.pb.h"

namespace heaplight::workspace {

namespace fs = std::filesystem;

Recording::Recording(const std::optional<fs::path>& path, std::string_view title, profile::SourcePathMap source_path,
                     const std::vector<std::string>& folders)
    : keeping_(path, title), builder_(std::move(source_path), code_rules_from(folders)) {}

void Recording::add(const records::Record& record) {
  if (record.has_outcome()) {
    finish(record);
  } else {
    append(record);
  }
  if (views::takes_snapshot(record.mark().control())) add_census(record.mark().control(), record.mark().time_ns());
  if (record.has_header()) ran_here_ = record.header().runner() != monitor_runner;
  if (record.header().has_test()) {
    test_file_ = record.header().test().file();
    test_id_ = test_id(test_file_, record.header().test().name());
  }
}

void Recording::append(const records::Record& record) {
  // The builder checks the record, so only valid ones reach the file.
  builder_.add(record);
  if (std::optional<messages::Note> trouble = keeping_.append(record)) builder_.add_note(std::move(*trouble));
}

void Recording::add_census(const std::string& control, std::uint64_t time_ns) {
  if (needs_counter_census(*snapshot())) append(census_.take(builder_, control, time_ns));
}

void Recording::finish(const records::Record& outcome) {
  // Only for a run that has others to compare it with: by itself it would repeat the types view.
  if (const auto run = snapshot(); run && !run->censuses.empty()) {
    add_census("", std::max(outcome.outcome().duration_ns(), run->duration_ns));
  }
  const auto using_history = [&](const auto& action) {
    try {
      if (!test_id_.empty()) action();
    } catch (const UserError& error) {
      warn(fmt::format("The run was not added to its test's history. {}", error.what()), error.next_step());
    }
  };
  // A service may name any file of this machine, and need not have been built from it.
  const std::set<std::string> sources = ran_here_ ? builder_.user_files() : std::set<std::string>();
  std::set<std::string> hashed = sources;
  if (test_id_.empty() && !hashed.empty()) drop_files_newer_than_their_code(hashed, *snapshot());
  using_history([&] {
    hashed.insert(test_file_);
    // A file that no longer allocates is in no stack, and yet its lines have a change to show.
    for (std::string& file : sources_of_baselines(test_id_)) hashed.insert(std::move(file));
  });
  record_source_files(hashed, made_, [&](const records::Record& record) { append(record); });
  append(outcome);

  const std::shared_ptr<const profile::Profile> run = snapshot();
  std::error_code ignored;
  if (!run->outcome || run->outcome->result == messages::RunResult::stopped) return;
  const std::string file = path().value_or("");
  if (!fs::is_regular_file(file, ignored)) return;
  using_history([&] {
    add_to_history(
        test_id_, file,
        {run->start_unix_ms, run->outcome->result, views::metric_totals(*run), {sources.begin(), sources.end()}});
  });
}

void Recording::warn(std::string cause, std::string next_step) {
  builder_.add_note({messages::NoteLevel::warning, std::move(cause), std::move(next_step)});
}

std::shared_ptr<const profile::Profile> load_profile(const fs::path& path, profile::SourcePathMap source_path,
                                                     const std::vector<std::string>& folders) {
  profile::Builder builder(std::move(source_path), code_rules_from(folders));
  std::string fault;
  try {
    const records::Ending ending = records::read_run_file(path, [&](const auto& record) { builder.add(record); });
    if (ending == records::Ending::cut_off) fault = "was cut off before the run ended.";
    if (ending == records::Ending::damaged) fault = "is damaged part of the way through.";
  } catch (const profile::InvalidRecord& error) {
    fault = fmt::format("is damaged. {}", error.what());
  }
  if (fault.empty()) return builder.snapshot();

  const std::string cause = fmt::format("{} {}", path.string(), fault);
  const std::string next_step = "Profile again, or copy the file again, to get the whole run.";
  if (!builder.snapshot()) throw UserError(cause, next_step);
  builder.add_note({messages::NoteLevel::undercount, cause + " The profile is incomplete.", next_step});
  return builder.snapshot();
}

std::shared_ptr<const profile::Profile> build_profile(const records::RecordSource& source,
                                                      profile::SourcePathMap source_path,
                                                      const std::vector<std::string>& folders) {
  profile::Builder builder(std::move(source_path), code_rules_from(folders));
  source([&](const records::Record& record) { builder.add(record); });
  if (!builder.snapshot()) throw UserError("The profile has no records.", "Profile again.");
  return builder.snapshot();
}

}  // namespace heaplight::workspace
