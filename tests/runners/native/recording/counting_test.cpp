// What the agent counts in a whole program, and that the program does not notice.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/runners/native/recording/recorded_run.h"
#include "tests/support/tools.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string scenarios = HEAPLIGHT_SCENARIOS;

RecordedRun run_scenario(Words words) {
  words.insert(words.begin(), scenarios);
  return record_run({words});
}

/// The scenarios, linked with more.
std::string link_scenarios(const Scratch& scratch, Words words) {
  words.insert(words.begin(), {HEAPLIGHT_SCENARIOS_OBJECT, "-rdynamic", "-Wl,--no-as-needed"});
  return compile(scratch, "program", words);
}

void check_entry_points(const RecordedRun& run) {
  EXPECT_EQ(run.of("c_entry_points"), "9 objects, 255 bytes; in use 0, 0");
  EXPECT_EQ(run.of("cpp_entry_points"), "13 objects, 4095 bytes; in use 0, 0");
  EXPECT_EQ(run.of("tiny_neighbours"), "100 objects, 100 bytes; in use 50, 50");
  EXPECT_EQ(run.notes, "");
}

TEST(Counting, EveryEntryPointCountsOnceAtTheSizeAskedFor) { check_entry_points(run_scenario({"entry_points"})); }

TEST(Counting, ReallocFreesAndAllocatesUnlessItFails) {
  EXPECT_EQ(run_scenario({"resizing"}).of("resizing"), "3 objects, 100040 bytes; in use 1, 100000");
}

TEST(Counting, GoesOnAfterBadAlloc) {
  const RecordedRun run = run_scenario({"out_of_memory"});
  EXPECT_EQ(run.output, "bad_alloc\nnull\n");
  EXPECT_EQ(run.of("hold"), "1 objects, 1000 bytes; in use 0, 0");
  EXPECT_EQ(run.of("churn"), "3 objects, 30 bytes; in use 0, 0");
}

TEST(Counting, BlocksFreedByAnotherThread) {
  EXPECT_EQ(run_scenario({"handed_over"}).of("hold"), "120000 objects, 2880000 bytes; in use 4, 96");
}

TEST(Counting, ThousandsOfThreadsCountToTheirEndInBoundedSpace) {
  const RecordedRun run = run_scenario({"short_threads"});
  EXPECT_EQ(run.of("hold"), "3000 objects, 15000 bytes; in use 3000, 15000");
  EXPECT_LT(run.thread_count, 1500);
}

TEST(Counting, ThePeakIsOneMomentAndExactToTheByte) {
  const RecordedRun run = run_scenario({"peak"});
  EXPECT_EQ(run.total("peak_space", "spike"), 900'000);
  EXPECT_EQ(run.total("peak_space", "peak"), 900'007);
  EXPECT_EQ(run.total("temporary_objects", "peak"), 20'003);
}

TEST(Counting, TheRuntimesOwnBlocksAreNotInUseAtTheEnd) {
  const RecordedRun run = run_scenario({"looks_around"});
  EXPECT_GT(run.total("alloc_objects", "_IO_file_doallocate"), 0);
  EXPECT_EQ(run.total("inuse_space"), 10'000);
}

TEST(Program, SeesTheSameErrnoDescriptorsAndHeap) {
  EXPECT_EQ(run_scenario({"looks_around"}).output, output_of(Scratch(), {scenarios, "looks_around"}));
}

TEST(Program, LosesNothingHoweverItDies) {
  for (const auto& [how, signal] : {std::pair("crash", SIGSEGV), std::pair("kill", SIGKILL), std::pair("_exit", 0)}) {
    const RecordedRun run = run_scenario({"dies", how});
    EXPECT_EQ(run.end.status.signal, signal);
    EXPECT_EQ(run.of("dies"), "1 objects, 123 bytes; in use 1, 123") << how;
  }
}

TEST(Program, IsSeenWhileItRunsAndShutsDownWhenStopped) {
  const RecordedRun run =
      record_run({{scenarios, "serves"}}, runners::native::Scope::program,
                 {.stop_when = [](const RecordSums& so_far) { return so_far.total("alloc_space", "hold") > 0; }});
  EXPECT_TRUE(run.end.was_stopped);
  EXPECT_TRUE(run.end.status.succeeded());
  EXPECT_EQ(run.of("serves"), "3 objects, 84 bytes; in use 1, 64");
}

TEST(Program, AForkedChildCountsOnlyWhatItAllocates) {
  EXPECT_EQ(run_scenario({"forks"}).of("forks"), "11 objects, 1100 bytes; in use 1, 1000");
}

TEST(Program, AForkedChildNeedsNoLockThatItsParentHeld) {
  EXPECT_EQ(run_scenario({"forks_while_the_loader_is_locked"}).of("churn"), "5 objects, 50 bytes; in use 0, 0");
}

TEST(Program, IsFollowedThroughExecEvenWithNoEnvironment) {
  const RecordedRun run = run_scenario({"executes", scenarios, "entry_points"});
  EXPECT_EQ(run.total("alloc_objects", "executes"), 1);
  EXPECT_EQ(run.of("c_entry_points"), "18 objects, 510 bytes; in use 0, 0");
}

TEST(Program, IsFollowedThroughAScriptUnderALimitOnAddressSpace) {
  check_entry_points(record_run({{"sh", "-c", "ulimit -v 200000 && env -i \"$0\" entry_points; true", scenarios}}));
}

TEST(Program, ThatOverwritesTheCountersGetsANote) {
  const RecordedRun run = run_scenario({"scribbles"});
  EXPECT_THAT(run.notes, HasSubstr("undercount: scenarios overwrote some of the profiler's memory"));
  EXPECT_GE(run.total("alloc_space"), 0);
  EXPECT_LT(run.total("alloc_space"), 1'000'000);
}

TEST(Plugins, EachKeepsItsNamesThoughTheyShareAnAddress) {
  const Scratch scratch;
  compile(scratch, "a.so", {"plugin.cpp", "-shared", "-fPIC", "-DNAME=in_a", "-DSIZE=24"});
  compile(scratch, "b.so", {"plugin.cpp", "-shared", "-fPIC", "-DNAME=in_b", "-DSIZE=88"});
  const RecordedRun run = record_run({{scenarios, "loads_in_turn", "./a.so", "./b.so", "./a.so"}, scratch.path()});
  EXPECT_EQ(run.of("in_a"), "2 objects, 48 bytes; in use 0, 0");
  EXPECT_EQ(run.of("in_b"), "1 objects, 88 bytes; in use 0, 0");
  EXPECT_EQ(run.site_in("in_b").frames.front().name, "_start");
}

TEST(Plugins, OfACProgramFindTheirCppRuntime) {
  const Scratch scratch;
  const std::string plugin = compile(scratch, "a.so", {"plugin.cpp", "-shared", "-fPIC", "-DNAME=in_a", "-DSIZE=24"});
  const RecordedRun run = record_run({{compile(scratch, "host", {"plugin_host.c"}, "gcc"), plugin}});
  EXPECT_TRUE(run.end.status.succeeded());
  EXPECT_EQ(run.of("in_a"), "1 objects, 24 bytes; in use 0, 0");
}

class SharedAllocator : public testing::TestWithParam<std::string> {};

TEST_P(SharedAllocator, IsCountedLinkedOrPreloaded) {
  const Scratch scratch;
  REQUIRE_PRESENT(output_of(scratch, {"g++", "-print-file-name=" + GetParam()}).starts_with('/'), GetParam());
  check_entry_points(record_run({{link_scenarios(scratch, {"-l:" + GetParam()}), "entry_points"}}));
  check_entry_points(record_run({{scenarios, "entry_points"}, {}, {{"LD_PRELOAD", GetParam()}}}));
}

INSTANTIATE_TEST_SUITE_P(Counting, SharedAllocator, testing::Values("libjemalloc.so.2", "libtcmalloc_minimal.so.4"));

TEST(OwnAllocator, AnOperatorNewInALibraryIsCountedWhateverItDoes) {
  for (const std::string kind : {"-DARENA", "-DHEADER"}) {
    const Scratch scratch;
    const std::string library = compile(scratch, "own.so", {"own_operator_new.cpp", "-shared", "-fPIC", kind});
    check_entry_points(record_run({{link_scenarios(scratch, {library}), "entry_points"}}));
  }
}

TEST(OwnAllocator, AnOperatorNewInTheExecutableIsCountedAtMalloc) {
  const Scratch scratch;
  const RecordedRun run = record_run({{link_scenarios(scratch, {"own_operator_new.cpp"}), "entry_points"}});
  EXPECT_EQ(run.of("tiny_neighbours"), "100 objects, 1700 bytes; in use 50, 850");
  EXPECT_EQ(run.site_in("tiny_neighbours").values.at("alloc_objects"), 100);
  EXPECT_EQ(run.total("alloc_objects", "cpp_entry_points"), 13);
  EXPECT_EQ(run.total("inuse_objects", "cpp_entry_points"), 0);
  EXPECT_EQ(run.notes, "");
}

TEST(OwnAllocator, AnArenaInTheExecutableIsReported) {
  const Scratch scratch;
  EXPECT_THAT(record_run({{link_scenarios(scratch, {"own_operator_new.cpp", "-DARENA"}), "entry_points"}}).notes,
              HasSubstr("undercount: program has its own operator new that does not call malloc"));
}

TEST(OwnAllocator, AMallocInTheExecutableIsReported) {
  const Scratch scratch;
  const std::string allocator = compile(scratch, "own.o", {"-c", "own_malloc.c"}, "gcc");
  const RecordedRun run = record_run({{link_scenarios(scratch, {allocator}), "entry_points"}});
  EXPECT_THAT(run.notes, HasSubstr("undercount: program has an allocator linked into it that bypasses Heaplight"));
  EXPECT_EQ(run.of("tiny_neighbours"), "100 objects, 100 bytes; in use 50, 50");
}

struct Obstacle {
  std::string flag, cause, next_step;
};

void PrintTo(const Obstacle& obstacle, std::ostream* stream) { *stream << obstacle.flag; }

class Unenterable : public testing::TestWithParam<Obstacle> {};

TEST_P(Unenterable, IsRefusedOrUnderAScriptRunsUnprofiledWithANote) {
  const Scratch scratch;
  const std::string program = compile(scratch, "program", {"inlining.cpp", GetParam().flag});
  const auto explains = AllOf(HasSubstr(program + GetParam().cause), HasSubstr(GetParam().next_step));
  EXPECT_THAT(error_of([&] { record_run({{program}}); }), explains);

  const RecordedRun run = record_run({{"sh", "-c", program}, {}, {{"ASAN_OPTIONS", "detect_leaks=0"}}});
  EXPECT_TRUE(run.end.status.succeeded()) << run.output;
  EXPECT_THAT(run.notes, AllOf(HasSubstr("undercount: "), explains));
}

INSTANTIATE_TEST_SUITE_P(Program, Unenterable,
                         testing::Values(Obstacle{"-static", " is linked statically", "remove -static"},
                                         Obstacle{"-static-pie", " is linked statically", "remove -static"},
                                         Obstacle{"-fsanitize=address", " is built with AddressSanitizer",
                                                  "without -fsanitize=address"}));

}  // namespace
}  // namespace heaplight::test
