#include "daemon/workspace/history/history.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "daemon/workspace/history/storing.h"
#include "daemon/workspace/recording.h"
#include "tests/daemon/comparison/changes.h"
#include "tests/support/scratch.h"

namespace heaplight::test {
namespace {

namespace fs = std::filesystem;
using messages::BaselineKind;
using records::Outcome;
using testing::ElementsAre;
using testing::IsEmpty;

class History : public testing::Test {
 protected:
  History() {
    if (const char* home = std::getenv("XDG_STATE_HOME")) state_home_ = home;
    setenv("XDG_STATE_HOME", (scratch / "state").c_str(), 1);
  }
  ~History() override { state_home_ ? setenv("XDG_STATE_HOME", state_home_->c_str(), 1) : unsetenv("XDG_STATE_HOME"); }

  [[nodiscard]] Records run_at(std::int64_t time, Outcome::Result result = Outcome::PASSED) const {
    Records run = records_of(fmt::format("main@1 {}", time));
    records::Header& header = *run.front().mutable_header();
    header.set_start_unix_ms(time);
    header.mutable_test()->set_file(test_file);
    header.mutable_test()->set_name("App.Test");
    run.back().mutable_outcome()->set_result(result);
    return run;
  }

  std::shared_ptr<const profile::Profile> record(
      const Records& run, const std::function<void()>& while_building = [] {}) const {
    workspace::Recording recording(scratch / "out.run", "");
    while_building();
    for (const records::Record& record : run) recording.add(record);
    return recording.snapshot();
  }

  void store(const std::string& test, std::int64_t time, workspace::HistoryLimits limits) const {
    const fs::path file = write_run(scratch / fmt::format("{}.run", getpid()), run_at(time));
    workspace::add_to_history(test, file, {time, messages::RunResult::passed}, limits);
  }

  static std::vector<std::int64_t> times_of(const std::string& test) {
    std::vector<std::int64_t> times;
    for (const messages::HistoryEntry& entry : workspace::history_of(test).entries)
      times.push_back(entry.start_unix_ms);
    return times;
  }

  /// 0 if there is none.
  [[nodiscard]] std::int64_t baseline_of(std::int64_t time, BaselineKind kind = BaselineKind::previous) const {
    return workspace::find_baseline(id, kind, time).value_or(messages::HistoryEntry()).start_unix_ms;
  }

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  Scratch scratch;
  fs::path test_file = scratch.write("app/app_test.cpp", "one\ntwo\n");
  std::string id = workspace::test_id(test_file, "App.Test");
  fs::path folder = scratch / "state/heaplight/history" / id;
  // NOLINTEND(misc-non-private-member-variables-in-classes)

 private:
  std::optional<std::string> state_home_;
};

TEST_F(History, NamesATestWhicheverLinkLeadsToIt) {
  fs::create_directory_symlink(scratch / "app", scratch / "link");
  EXPECT_EQ(workspace::test_id(scratch / "link/app_test.cpp", "App.Test"), id);
  EXPECT_NE(workspace::test_id(test_file, "App/Test"), id);
  EXPECT_THAT(workspace::test_id(test_file, "../a b"), testing::MatchesRegex("___a_b-[0-9a-f]{16}"));
}

TEST_F(History, KeepsACrashButComparesWithTheLastWholeRun) {
  record(run_at(1, Outcome::FAILED));
  record(run_at(2, Outcome::CRASHED));
  record(run_at(3, Outcome::STOPPED));
  record(run_at(4, Outcome::SKIPPED));
  record(run_at(5));
  EXPECT_THAT(times_of(id), ElementsAre(5, 4, 2, 1));
  EXPECT_EQ(baseline_of(5), 1);
  EXPECT_EQ(baseline_of(1), 0);
  const messages::HistoryEntry newest = workspace::history_of(id).entries.at(0);
  EXPECT_EQ(newest.totals.at(0).total, 5);
  EXPECT_THAT(workspace::load_profile(newest.path)->notes, IsEmpty());
}

TEST_F(History, KeepsThePinnedRunBeyondItsBounds) {
  store(id, 1, {});
  EXPECT_THROW(workspace::pin_run(id, 9), UserError);
  workspace::pin_run(id, 1);
  for (int time = 2; time < 8; ++time) store(id, time, {.runs_per_test = 3});
  EXPECT_THAT(times_of(id), ElementsAre(7, 6, 5, 1));
  EXPECT_EQ(baseline_of(7, BaselineKind::pinned), 1);
  EXPECT_EQ(baseline_of(1, BaselineKind::pinned), 0);
  workspace::pin_run(id, std::nullopt);
  store(id, 8, {.runs_per_test = 3});
  EXPECT_THAT(times_of(id), ElementsAre(8, 7, 6));
}

TEST_F(History, ABusyTestGivesUpItsOldRunsBeforeAQuietOneItsLast) {
  store("quiet", 1, {});
  for (int time = 2; time < 8; ++time) store(id, time, {.runs = 4});
  EXPECT_THAT(times_of("quiet"), ElementsAre(1));
  EXPECT_THAT(times_of(id), ElementsAre(7, 6, 5));
  store(id, 8, {.bytes = 1});
  EXPECT_THAT(times_of(id), ElementsAre(8, 7));
  EXPECT_FALSE(fs::exists(folder.parent_path() / "quiet"));
}

TEST_F(History, SkipsAnEntryThatIsCutOffAnywhere) {
  record(run_at(1));
  record(run_at(2));
  const std::string whole = scratch.read(folder / "2.run");
  scratch.write(folder / "2.run", whole.substr(1));
  EXPECT_EQ(baseline_of(3), 1);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    scratch.write(folder / "2.run", whole.substr(0, size));
    ASSERT_THAT(times_of(id), ElementsAre(1)) << size;
  }
}

TEST_F(History, IsWholeAfterTwoWritersAreKilledAtAnyMoment) {
  for (int round = 0; round < 20; ++round) {
    pid_t writers[2];
    for (int writer = 0; writer < 2; ++writer) {
      writers[writer] = fork();
      ASSERT_GE(writers[writer], 0);
      if (writers[writer] != 0) continue;
      for (int step = 0; step < 5000; ++step) store(id, round * 10'000 + step * 2 + writer, {.runs_per_test = 3});
      _exit(0);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(5000 + 317 * round));
    for (const pid_t writer : writers) kill(writer, SIGKILL);
    for (const pid_t writer : writers) waitpid(writer, nullptr, 0);
    store(id, round * 10'000 + 9999, {.runs_per_test = 3});
    const std::vector<messages::HistoryEntry> entries = workspace::history_of(id).entries;
    ASSERT_EQ(std::distance(fs::directory_iterator(folder), {}), std::ssize(entries));
    for (const messages::HistoryEntry& entry : entries) {
      ASSERT_EQ(workspace::load_profile(entry.path)->metrics[0].total, entry.start_unix_ms);
    }
  }
}

TEST_F(History, ARunGoesOnWithAWarningIfItCannotBeKept) {
  scratch.write("state", "not a folder");
  EXPECT_THAT(record(run_at(1))->notes.at(0).cause, testing::HasSubstr("not added to its test's history"));
}

TEST_F(History, OpensAsTheFirstVersionWroteIt) {
  fs::create_directories(folder.parent_path());
  fs::copy(HEAPLIGHT_SOURCE_DIR "/tests/daemon/comparison/first_history", folder.parent_path(),
           fs::copy_options::recursive);
  const auto entries = workspace::history_of(workspace::test_id("/src/app_test.cpp", "App.Test")).entries;
  ASSERT_EQ(entries.size(), 2);
  EXPECT_FALSE(entries[0].is_pinned);
  EXPECT_TRUE(entries[1].is_pinned);
  EXPECT_EQ(entries[1].result, messages::RunResult::passed);
  EXPECT_EQ(entries[1].totals.at(0).total, 100);
  const auto pinned = workspace::load_profile(entries[1].path);
  EXPECT_EQ(pinned->metrics[0].total, 100);
  EXPECT_EQ(*pinned->line_hashes.begin()->second, profile::hash_lines("grow();\n"));
}

class RecordedSources : public History {
 protected:
  /// A run whose one function is in `name`.
  [[nodiscard]] Records run_in(const std::string& name, std::int64_t time) const {
    Records run = run_at(time);
    find_record(run, records::Record::kFunctions).mutable_functions()->mutable_functions(0)->set_file(scratch / name);
    return run;
  }

  static std::vector<std::string> hashed(const profile::Profile& profile) {
    std::vector<std::string> names;
    names.reserve(profile.line_hashes.size());
    for (const auto& [file, hashes] : profile.line_hashes) names.push_back(fs::path(profile.files[file]).filename());
    std::ranges::sort(names);
    return names;
  }
};

TEST_F(RecordedSources, AreTheUsersTheTestsAndThoseOfTheRunBefore) {
  scratch.write("a.cpp", "\xEF\xBB\xBFone\r\ntwo\r\n");
  scratch.write("b.cpp", "b");
  record(run_in("a.cpp", 1));
  const auto saved = workspace::load_profile(scratch / "out.run");
  EXPECT_THAT(hashed(*saved), ElementsAre("a.cpp", "app_test.cpp"));
  for (const auto& [file, hashes] : saved->line_hashes) EXPECT_EQ(*hashes, profile::hash_lines("one\ntwo"));
  EXPECT_THAT(hashed(*record(run_in("b.cpp", 2))), ElementsAre("a.cpp", "app_test.cpp", "b.cpp"));
  EXPECT_THAT(hashed(*record(run_in("b.cpp", 3))), ElementsAre("app_test.cpp", "b.cpp"));
}

TEST_F(RecordedSources, LeaveOutAFileThatWasSavedDuringTheRun) {
  const auto save = [&] {
    // A file's time comes from a clock that ticks only every few milliseconds.
    for (const auto start = fs::file_time_type::clock::now();
         fs::last_write_time(scratch.write("a.cpp", "a")) <= start;) {
      std::this_thread::yield();
    }
  };
  EXPECT_THAT(hashed(*record(run_in("a.cpp", 1), save)), ElementsAre("app_test.cpp"));
}

TEST_F(RecordedSources, LeaveOutAFileThatIsNewerThanAProgramWhichWasNotBuilt) {
  Records run = run_in("a.cpp", 1);
  run.front().mutable_header()->clear_test();
  const fs::file_time_type saved = fs::last_write_time(scratch.write("a.cpp", "a"));
  const fs::path program = scratch.write("program", "");
  find_record(run, records::Record::kFunctions).mutable_functions()->mutable_functions(0)->set_module(program);
  EXPECT_THAT(hashed(*record(run)), ElementsAre("a.cpp"));
  fs::last_write_time(program, saved - std::chrono::hours(1));
  EXPECT_THAT(hashed(*record(run)), IsEmpty());
}

}  // namespace
}  // namespace heaplight::test
