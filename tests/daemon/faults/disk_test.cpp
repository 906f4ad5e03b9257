// A full disk and a read-only folder.
#include <fmt/format.h>

#include <csignal>

#include "protocol/run.pb.h"
#include "protocol/run_file.h"
#include "tests/daemon/faults/faults.h"
#include "tests/support/tools.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class DiskFaults : public Faults {
 protected:
  DiskFaults() { check_script("mkdir out && heaplight run -o out/a.run true && cp out/a.run old.run", 0); }

  /// Starts a run over out/a.run, which lasts until it gets a line. Returns Heaplight's process id.
  int start_overwriting() {
    run = std::make_unique<Session>(folder,
                                    "echo $$ > run.pid; export TMPDIR=$PWD/tmp; "
                                    "exec heaplight run -o out/a.run -- sh -c 'echo ready; read line' 2>&1");
    run->read_through("ready\n");
    return std::stoi(folder.read("run.pid"));
  }

  void check_old_file_is_alone_and_whole() const {
    EXPECT_EQ(check_script("cmp out/a.run old.run; ls -A out", 0), "a.run\n");
  }

  std::unique_ptr<Session> run;
};

TEST_F(DiskFaults, ARunThatFitsNowhereIsShownAndSparesTheOldFile) {
  limit_file_size(start_overwriting(), 1);
  run->type("\n");
  EXPECT_THAT(run->read_rest(), AllOf(HasSubstr("Allocated"), HasSubstr("not saved in full. Cannot write out/a.run")));
  EXPECT_EQ(run->wait(), 2);
  check_old_file_is_alone_and_whole();
}

TEST_F(DiskFaults, AKilledRunSparesTheOldFileAndAWholeOneReplacesIt) {
  start_overwriting();
  run->signal(SIGKILL);
  run->wait();
  check_old_file_is_alone_and_whole();
  EXPECT_THAT(check_script("heaplight run -o out/a.run sleep 0 2>/dev/null; heaplight report out/a.run", 0),
              HasSubstr("sleep"));
}

TEST_F(DiskFaults, ARunMovesToTheCacheWhenItsFileCannotBeWritten) {
  for (const char* options : {"-o /dev/full true", "-o out/a.run rm -r out"}) {
    EXPECT_THAT(check_script(fmt::format("rm -rf .cache; heaplight run {}", options), 2),
                HasSubstr("The run was not saved there, but as " + (folder / ".cache/heaplight/runs").string()));
    EXPECT_THAT(check_script("heaplight report .cache/heaplight/runs/*.run", 0),
                AllOf(HasSubstr("exited"), Not(HasSubstr("incomplete"))));
  }
}

TEST_F(DiskFaults, OnARealFullDiskEachCommandSparesWhatIsThereAndTheRunIsKeptElsewhere) {
  REQUIRE_TOOL("cmake");
  REQUIRE_PRESENT(can_mount(), "A way to mount a small disk");
  const std::string said = check_on_small_disk(R"sh(
    cmake -B build -DCMAKE_BUILD_TYPE=Debug >/dev/null
    cp old.run disk/a.run && heaplight test app_test.cpp:7 >/dev/null 2>&1 && find disk -type f | xargs cksum >before
    fill
    for words in 'test app_test.cpp:7' 'run -o disk/a.run true' 'merge -o disk/a.run old.run disk/a.run' \
        'export old.run --format pprof -o disk/a.run'; do
      heaplight $words >said 2>&1
      echo "$? $(grep -c 'No space left on device' said)"
    done
    for run in tmp/*/runs/*; do heaplight report $run | head -n 1 | cut -d ' ' -f 1,2; done | sort
    rm disk/filler && find disk -type f | xargs cksum | diff before -)sh");
  EXPECT_EQ(said, "0 2\n2 1\n2 1\n2 1\nApp.Leaks passed\ntrue exited\n");
}

TEST_F(DiskFaults, OnARealFullDiskDartRunsWhatIsCompiledAndSaysWhyItCompilesNoMore) {
  REQUIRE_TOOL("dart");
  REQUIRE_PRESENT(can_mount(), "A way to mount a small disk");
  const std::string said = check_on_small_disk(R"(
    echo 'void main() {}' >main.dart && heaplight test main.dart >/dev/null 2>&1
    fill
    heaplight test main.dart || exit
    echo '// Edited' >>main.dart && ! heaplight test main.dart)");
  EXPECT_THAT(said, AllOf(HasSubstr("Run file: tmp/heaplight-cache-"),
                          testing::ContainsRegex("heaplight: main.dart does not compile: .*No space left on device")));
}

TEST(RunFileOnAFullDisk, MovesWithEachRecordOnce) {
  const Scratch scratch;
  records::Record header;
  records::Record note;
  records::Record outcome;
  header.mutable_header()->set_title("moved");
  note.mutable_note()->set_cause("longer than the room that is left");
  outcome.mutable_outcome()->set_exit_code(1);
  records::RunFileWriter writer(scratch / "a.run");
  writer.append(header);

  const auto before = std::signal(SIGXFSZ, SIG_IGN);
  limit_file_size(0, file_size(scratch / "a.run") + 5);
  const std::string error = error_of([&] { writer.append(note); });
  limit_file_size(0, RLIM_INFINITY);
  std::signal(SIGXFSZ, before);
  EXPECT_THAT(error, HasSubstr("Make room"));

  writer.move_to(scratch / "b.run");
  writer.append(note);
  writer.append(outcome);
  int count = 0;
  EXPECT_EQ(records::read_run_file(scratch / "b.run", [&](const auto&) { ++count; }), records::Ending::complete);
  EXPECT_EQ(count, 3);
  EXPECT_FALSE(exists(scratch / "a.run"));
}

TEST_F(DiskFaults, AnExportThatDoesNotFitSparesTheOldFile) {
  EXPECT_THAT(
      check_script("seq -f 'main;f%g 1' 2000 > big; ulimit -f 4; heaplight export big --format folded -o out/a.run", 2),
      HasSubstr("Cannot write out/a.run"));
  check_old_file_is_alone_and_whole();
}

TEST_F(DiskFaults, TheDaemonShowsARunThatItCannotStoreAndStoresTheNext) {
  profile_script("full", "echo pid $$; kill -STOP $$");
  printed_pid();
  limit_file_size(daemon_pid, 1);
  check("heaplight/stop", R"({"run": "1"})", "{}");
  const Json result = expect(R"({"id": "full"})")["result"];
  EXPECT_FALSE(result.contains("path"));
  EXPECT_THAT(result["notes"].dump(), HasSubstr("The run was not saved in full."));
  EXPECT_GT(result["totals"][0]["total"], 0);
  check("heaplight/flame", R"({"run": "1"})", R"({"result": {}})");

  limit_file_size(daemon_pid, RLIM_INFINITY);
  profile_script("next", "true");
  expect(R"({"id": "next", "result": {"path": "~/.cache/heaplight/runs/"}})");
}

TEST_F(DiskFaults, AReadOnlyHomeStillGivesAProfileAndAFile) {
  REQUIRE_TOOL("cmake");
  REQUIRE_PRESENT(make_read_only(".cache .state"), "A way to make a folder read-only");
  EXPECT_THAT(
      check_script("heaplight test app_test.cpp:7", 0),
      AllOf(HasSubstr("300 B"), HasSubstr("tmp/heaplight-cache-"), HasSubstr("not added to its test's history")));

  restart();
  command("watch", R"({"uri": "file://$DIR/app_test.cpp", "name": "App.Leaks"})", "{}");
  expect(R"({"method": "window/showMessage", "params": {"message": "~watched only until"}})");
  expect(R"({"method": "heaplight/runUpdated", "params": {"result": "passed"}})");
}

TEST_F(DiskFaults, WithNoFolderToWriteARunIsStillShown) {
  REQUIRE_PRESENT(make_read_only(".cache tmp out"), "A way to make a folder read-only");
  EXPECT_THAT(check_script("heaplight run ls", 2), AllOf(HasSubstr("Allocated"), HasSubstr("Permission denied")));
  // A named file is tried first, so that no time goes into the run.
  EXPECT_EQ(check_script("heaplight run -o out/a.run echo ran", 2),
            "heaplight: Cannot write out/a.run: Permission denied.\nName a file that you may write.\n");
}

TEST_F(DiskFaults, TheSpareCacheIsNeverAFolderThatOthersMayWrite) {
  EXPECT_THAT(check_script("touch .cache; mkdir -m 777 tmp/heaplight-cache-$(id -u); heaplight run true", 2),
              HasSubstr("The run was not saved in full."));
  EXPECT_EQ(check_script("find tmp -mindepth 2", 0), "");
}

TEST_F(DiskFaults, AnUpdateThatCannotBeWrittenSparesTheSettingsAndShowsTheResults) {
  REQUIRE_TOOL("cmake");
  const std::string settings = "[[budget]]\nname = 'App.Leaks'\nbytes = 1\n";
  folder.write("heaplight.toml", settings);
  check_script("cmake -B build -DCMAKE_BUILD_TYPE=Debug; mkdir .cache; touch .state", 0);
  REQUIRE_PRESENT(make_read_only("."), "A way to make a folder read-only");
  EXPECT_THAT(check_script("heaplight check --update --build build app_test.cpp", 2),
              AllOf(HasSubstr("300 B"), HasSubstr("heaplight.toml: Permission denied")));
  EXPECT_EQ(folder.read("heaplight.toml"), settings);
  EXPECT_THAT(check_script("heaplight test app_test.cpp:7 --build build", 0), HasSubstr("is not remembered"));
}

TEST_F(DiskFaults, ASourceRootMustBeAFolder) {
  EXPECT_THAT(check_script("heaplight report old.run --source-root nowhere", 2),
              HasSubstr("There is no folder nowhere."));
  check_script("heaplight report old.run --source-root out", 0);
}

}  // namespace
}  // namespace heaplight::test
