#include "daemon/workspace/budgets/batch.h"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <thread>
#include <utility>

#include "daemon/views/comparison.h"
#include "daemon/views/figures.h"
#include "daemon/views/summary.h"
#include "daemon/workspace/budgets/verdict.h"
#include "daemon/workspace/history/history.h"
#include "daemon/workspace/view_context.h"
#include "protocol/stable_hash.h"
#include "runners/not_in_build.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using messages::RunResult;
using profile::Profile;

/// A test that is ready to run.
struct Job {
  const BatchTest* test = nullptr;
  ChosenTest chosen;
  std::vector<const Limit*> limits;
};

/// Those that this process may use, which in a container are fewer than the machine has.
std::size_t processor_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::string run_file_name(const BatchTest& test) {
  constexpr std::size_t longest_name = 100;
  std::string name = test.name.substr(0, longest_name);
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '_');
  if (name.starts_with('.')) name.front() = '_';
  return fmt::format("{}-{:016x}.run", name, test.stable_hash());
}

Blame blame(const Profile& profile, const std::optional<std::string>& metric, views::Context context) {
  constexpr std::size_t most_lines = 5;
  const auto summary = [&] { return views::summary(profile, {.query = messages::Query{.metric = metric}}, context); };
  Blame result;
  if (context.baseline && context.baseline->find_metric(profile.metric(metric).name) != nullptr) {
    result.lines = summary().changed_lines.value_or(result.lines);
    std::erase_if(result.lines, [](const messages::SummaryLine& line) { return line.total_change.value_or(0) <= 0; });
    result.have_grown = !result.lines.empty();
  }
  context.baseline = nullptr;
  if (!result.have_grown) result.lines = summary().top_lines;
  result.lines.resize(std::min(result.lines.size(), most_lines));
  return result;
}

void read_profile(const Job& job, const Profile& profile, std::shared_ptr<const Profile> baseline, TestResult& result) {
  const messages::RunInfo run = views::run_info(profile);
  messages::RankedTest& row = result.row;
  row.result = run.result;
  row.duration_ms = run.duration_ms;
  row.totals = baseline ? views::compared_totals(profile, *baseline) : run.totals;
  result.project_root = profile.project_root;
  result.outcome_text = views::outcome_text(run);
  result.is_estimate = run.sample_bytes.has_value();
  result.is_undercount = views::is_undercount(run);
  result.has_failed = run.result == RunResult::failed || run.result == RunResult::crashed ||
                      (run.result == RunResult::exited && run.exit_code != 0);
  std::ranges::copy_if(run.notes, std::back_inserter(result.warnings),
                       [](const messages::Note& note) { return note.level != messages::NoteLevel::info; });

  Verdict verdict = run.result == RunResult::skipped ? Verdict() : judge(run, job.limits);
  row.overruns = std::move(verdict.overruns);
  // That a crashed test does not know its leaks is no news.
  if (!result.has_failed) result.doubts = std::move(verdict.doubts);

  if (baseline && !row.overruns.empty()) {
    std::ranges::move(views::comparison_notes(profile, *baseline), std::back_inserter(result.warnings));
  }
  views::Context context = view_context(profile, {profile.project_root});
  context.baseline = std::move(baseline);
  for (const messages::Overrun& overrun : row.overruns) {
    result.blames.push_back(blame(profile, overrun.metric, context));
  }
  row.lines = (result.blames.empty() ? blame(profile, std::nullopt, context) : result.blames.front()).lines;
}

TestResult run_job(const Job& job, const BatchSetup& setup, FailedSteps& failed_steps) {
  const BatchTest& test = *job.test;
  TestResult result{.row = {.name = test.name, .file = test.file, .line = test.line, .error = test.error}};
  if (test.error) return result;
  std::optional<Recording> recording;
  std::optional<BatchHost> host;
  try {
    // First, since this run may take its place in the folder or in the history.
    std::shared_ptr<const Profile> baseline =
        setup.baselines ? setup.baselines->open(test.name, test.file, result.warnings) : nullptr;
    std::optional<fs::path> path;
    if (setup.output_folder) path = *setup.output_folder / run_file_name(test);
    recording.emplace(path, test.name, profile::SourcePathMap(), std::vector<std::string>{test.file.parent_path()});
    profile_chosen(job.chosen, host.emplace(job.chosen.request.launch, failed_steps, setup.stop_level, &*recording));
    read_profile(job, *recording->snapshot(), std::move(baseline), result);
    result.row.path = recording->path();
    if (path && !recording->is_saved()) {
      throw UserError(fmt::format("{} could not be written in full.", path->string()), "Make room, and run again.");
    }
  } catch (const std::exception& error) {
    result.row.error =
        host ? host->fail(error) : messages::Note{messages::NoteLevel::warning, error.what(), next_step_for(error)};
  }
  if (host && (result.has_failed || result.row.error)) result.output = host->take_output();
  return result;
}

/// The cache holds fewer runs than a project may have tests.
void replace_lost_path(messages::RankedTest& row) {
  std::error_code ignored;
  if (!row.path || fs::exists(*row.path, ignored)) return;
  try {
    const std::vector<messages::HistoryEntry> stored = history_of(test_id(row.file, row.name)).entries;
    row.path = stored.empty() ? std::nullopt : std::optional(stored.front().path);
  } catch (const UserError&) {
    row.path.reset();
  }
}

}  // namespace

std::uint64_t BatchTest::stable_hash() const {
  const std::optional<fs::path> settings = settings_at_or_above(file.parent_path());
  const fs::path place = settings ? file.lexically_relative(settings->parent_path()) : file;
  // The low bits, which choose a shard, are the weakest, so the high ones are folded in.
  const std::uint64_t hash = heaplight::stable_hash(name + '\n' + place.string());
  return hash ^ (hash >> 32);
}

ChosenTest Batch::choose(const BatchTest& test) const {
  return resolve({.file = test.file,
                  .name = test.name,
                  .line = test.line,
                  .build = setup_.build,
                  .sample_bytes = setup_.sample_bytes,
                  .launch = setup_.launch});
}

void Batch::throw_if_stopped() const {
  if (setup_.stop_level() != runners::StopLevel::none) throw Cancelled();
}

Listing Batch::list(const fs::path& file) {
  throw_if_stopped();
  if (setup_.on_listing) setup_.on_listing(file);
  // A file is built as its first test is.
  const std::vector<messages::Test> tests = tests_in_text(file, read_source(file));
  ChosenTest whole = choose({tests.empty() ? file.filename().string() : tests.front().name, file});
  whole.request.name = file.filename();
  BatchHost host(whole.request.launch, failed_steps_, setup_.stop_level);
  try {
    return {whole.runner->list_tests(whole.request, host)};
  } catch (const runners::NotInBuild& error) {
    return {.error = messages::Note{messages::NoteLevel::info, error.what(), error.next_step()},
            .is_in_no_build = true};
  } catch (const UserError& error) {
    listing_outputs_.emplace(error.what(), host.take_output());
    return {.error = host.fail(error)};
  }
}

std::string Batch::listing_output(const std::string& cause) const {
  const auto found = listing_outputs_.find(cause);
  return found != listing_outputs_.end() ? found->second : "";
}

std::vector<TestResult> Batch::run(const std::vector<BatchTest>& tests) {
  // All settings are read before any test runs, so that a wrong one is told at once, and once.
  std::map<fs::path, std::vector<Budget>> budgets;
  std::vector<Job> jobs;
  for (const BatchTest& test : tests) {
    throw_if_stopped();
    Job& job = jobs.emplace_back(Job{&test, choose(test)});
    const fs::path& folder = job.chosen.request.launch.settings_folder;
    if (!budgets.contains(folder) && !folder.empty()) budgets[folder] = read_budgets(folder / settings_file_name);
    job.limits = limits_for(budgets[folder], test.name, test.file);
  }

  std::vector<TestResult> results(jobs.size());
  std::atomic<std::size_t> next = 0;
  std::mutex reporting;
  std::size_t ended = 0;
  const auto is_stopped = [&] { return setup_.stop_level() != runners::StopLevel::none; };
  const auto work = [&] {
    for (std::size_t i = next++; i < jobs.size() && !is_stopped(); i = next++) {
      results[i] = run_job(jobs[i], setup_, failed_steps_);
      const std::scoped_lock lock(reporting);
      if (setup_.on_end && !is_stopped()) setup_.on_end(results[i], ++ended, jobs.size());
    }
  };
  std::vector<std::jthread> workers(std::min(setup_.jobs != 0 ? setup_.jobs : processor_count(), jobs.size()));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  for (std::jthread& worker : workers) worker.join();
  throw_if_stopped();
  for (TestResult& result : results) {
    replace_lost_path(result.row);
    if (result.row.error && result.output.empty()) result.output = listing_output(result.row.error->cause);
  }
  return results;
}

}  // namespace heaplight::workspace
