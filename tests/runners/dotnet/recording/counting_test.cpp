#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <set>
#include <thread>

#include "runners/storage/paths.h"
#include "tests/runners/dotnet/recording/scenario.h"
#include "tests/support/scratch.h"

namespace heaplight::runners::dotnet {
namespace {

using testing::HasSubstr;
using testing::Not;
using DotnetCounting = WithDotnet;

TEST_F(DotnetCounting, NamesEachKindOfType) {
  const ScenarioRun run = recorded(scenario("Counting.Kinds"));
  test::Words seen;
  for (const test::RecordedSite& site : run.sites) {
    if (site.frames.back().name != "Counting.Kinds") continue;
    const auto type = std::ranges::find(run.types, site.type, &records::Type::name);
    seen.push_back(
        fmt::format("{} {} {}", records::Type::Kind_Name(type->kind()), site.type, site.values.at("alloc_space")));
  }
  EXPECT_THAT(seen,
              testing::IsSupersetOf({
                  "REFERENCE Order 48",
                  "VALUE Point 32",
                  "VALUE_ARRAY Point[] 160024",
                  "REFERENCE_ARRAY Order[] 48",
                  "VALUE_ARRAY int[,] 64",
                  "REFERENCE_ARRAY byte[][,] 40",
                  "REFERENCE System.Collections.Generic.Dictionary<string, System.Collections.Generic.List<Point?>> 80",
              }));
  EXPECT_EQ(run.site_in("Counting.Kinds").size_class, 6U);
  EXPECT_EQ(run.notes.find("undercount"), std::string::npos) << run.notes;
}

TEST_F(DotnetCounting, AgreesWithTheRuntimeOnBytes) {
  const ScenarioRun run = recorded(scenario("Counting.Measured"));
  EXPECT_GT(run.total("alloc_objects", "Counting.Measure"), 5000);
  EXPECT_EQ(std::to_string(run.total("alloc_space", "Counting.Measure")), run.output);
}

TEST_F(DotnetCounting, KeepsThreadsApartThoughCollectionsStopThem) {
  const ScenarioRun run = recorded(scenario("Counting.Threads"));
  std::map<std::uint32_t, std::int64_t> by_thread;
  for (const test::RecordedSite& site : run.sites) {
    if (site.type != "Order") continue;
    EXPECT_THAT(names_in(site), testing::EndsWith("Counting.Busy;Objects.Drop"));
    by_thread[site.thread] += site.values.at("alloc_objects");
  }
  EXPECT_THAT(by_thread, testing::AllOf(testing::SizeIs(4), testing::Each(testing::Pair(testing::_, 200'000))));
  EXPECT_EQ(run.of_type("Order", "inuse_objects"), 0);
}

TEST_F(DotnetCounting, SamplesWithoutBias) {
  const ScenarioRun run = recorded(scenario("Counting.Many"), {.sample_bytes = 4800});
  // Each is about six standard deviations.
  EXPECT_NEAR(run.of_type("Order"), 1'200'000, 66'000);
  EXPECT_NEAR(run.of_type("Order", "inuse_objects"), 200'000, 27'000);
  EXPECT_EQ(run.of_type("Order") % 100, 0);
}

TEST_F(DotnetCounting, DrawsATimelineOfEvenAShortRun) {
  const ScenarioRun run = recorded(scenario("Counting.Measured"));
  const auto& live = run.gauges.at("live_objects");
  EXPECT_GT(live.size(), 100U);
  EXPECT_GT(run.epoch_ends_ns.size(), 20U);
  EXPECT_EQ(live.back(), run.total("inuse_objects"));
  EXPECT_EQ(std::ranges::max(live), run.total("alloc_objects"));
  EXPECT_EQ(run.gauges.at("live_bytes").back(), run.total("inuse_space"));
  EXPECT_GT(run.gauges.at("rss_bytes").back(), 1 << 20);
}

void check_collections(const std::string& is_server) {
  Command command = scenario("Counting.Generations");
  command.environment["DOTNET_gcServer"] = is_server == "True" ? "1" : "0";
  const ScenarioRun run = recorded(command);
  // The program counts its boxes and its collections; the final one comes after.
  EXPECT_EQ(fmt::format("{} {} {}", is_server, run.of_type("Point", "inuse_objects"), run.collections.size() - 1),
            run.output);
  EXPECT_EQ(run.orders(), "153000 made, 3000 in use");
  EXPECT_EQ(run.of_type("Point[]", "inuse_objects"), 2);

  const auto orders_in = [&](const records::Collection::Objects& objects) -> std::uint64_t {
    for (int row = 0; row < objects.types_size(); ++row) {
      if (run.types.at(objects.types(row) - 1).name() == "Order") return objects.type_counts(row);
    }
    return 0;
  };
  std::uint64_t collected = 0, collected_orders = 0, number = 0, rounds = 0;
  std::set<std::uint32_t> generations;
  const auto& live = run.gauges.at("live_objects");
  auto reading = live.begin();
  for (const records::Collection& each : run.collections) {
    EXPECT_EQ(each.number(), ++number);
    // The gauge is counted apart, as objects are made.
    reading = std::find(reading, live.end(), each.collected().count() + each.survived().count());
    ASSERT_NE(reading, live.end()) << "collection " << number;
    collected += each.collected().count();
    collected_orders += orders_in(each.collected());
    generations.insert(each.generation());
    if (each.is_forced() && ++rounds <= 30) {
      EXPECT_EQ(collected_orders, 5000 * rounds);
      EXPECT_EQ(orders_in(each.survived()), 100 * rounds);
    }
    EXPECT_GE(each.heap_after(), each.survived().bytes());
  }
  EXPECT_THAT(generations, testing::ElementsAre(0, 1, 2));
  EXPECT_EQ(collected + run.collections.back().survived().count(), run.total("alloc_objects"));
  EXPECT_EQ(run.collections.back().survived().bytes(), run.total("inuse_space"));
}

TEST_F(DotnetCounting, FollowsObjectsThroughAWorkstationsCollections) { check_collections("False"); }

TEST_F(DotnetCounting, FollowsObjectsThroughAServersCollections) {
  if (std::thread::hardware_concurrency() < 2) GTEST_SKIP() << "The server collector needs two cores.";
  check_collections("True");
}

TEST_F(DotnetCounting, StartsPausedAndObeysControls) {
  const test::Scratch scratch;
  Command command = scenario("Counting.Steps");
  command.directory = scratch.path();
  const auto control = [&](const test::RecordSums& so_far) -> std::optional<std::string> {
    const std::size_t obeyed = so_far.marks.size();
    if (obeyed == 0) return "stop";
    if (obeyed == 1 && so_far.output.ends_with("started\n")) return "start";
    if (obeyed == 2) scratch.write("started", "");
    if (obeyed == 2 && so_far.output.ends_with("collected\n")) return "collect";
    if (!so_far.collections.empty()) scratch.write("collected", "");
    return std::nullopt;
  };
  const ScenarioRun run = recorded(command, {.control = control});
  EXPECT_THAT(run.marks, testing::ElementsAre("stop", "start", "collect"));
  EXPECT_EQ(run.orders(), "30 made, 10 in use");
  ASSERT_EQ(run.collections.size(), 2U);
  EXPECT_TRUE(run.collections.front().is_forced());
  EXPECT_THAT(run.notes, HasSubstr("Collection was stopped"));
}

TEST_F(DotnetCounting, CollectsAtEnvironmentExit) {
  const ScenarioRun run = recorded(scenario("Endings.Exit"));
  EXPECT_EQ(run.end.status.code, 3);
  EXPECT_EQ(run.orders(), "100 made, 30 in use");
  EXPECT_THAT(run.notes, Not(HasSubstr("garbage")));
}

TEST_F(DotnetCounting, CollectsAtAnUnhandledException) {
  for (const char* name : {"Endings.Throw", "Endings.ThrowOnThread"}) {
    const ScenarioRun run = recorded(scenario(name));
    EXPECT_EQ(run.end.status.signal, SIGABRT);
    EXPECT_THAT(run.output, HasSubstr("nobody catches this"));
    EXPECT_EQ(run.orders(), "100 made, 30 in use") << name;
  }
}

TEST_F(DotnetCounting, CollectsBeforeItIsStopped) {
  const auto has_worked = [](const test::RecordSums& so_far) {
    return so_far.total("alloc_objects", "Objects.Drop") == 70;
  };
  const ScenarioRun run = recorded(scenario("Endings.Hang"), {.stop_when = has_worked});
  EXPECT_TRUE(run.end.was_stopped);
  EXPECT_EQ(run.orders(), "100 made, 30 in use");
}

TEST_F(DotnetCounting, KeepsTheProfileOfAKilledProcess) {
  const ScenarioRun run = recorded(scenario("Endings.Kill"));
  EXPECT_EQ(run.end.status.signal, SIGKILL);
  EXPECT_EQ(run.orders(), "100 made, 100 in use");
  EXPECT_NE(run.site_in("Objects.Keep").frames.back().line, 0U);
  EXPECT_THAT(run.notes, HasSubstr("warning: The process ended without a final collection"));
}

TEST_F(DotnetCounting, RemovesThePortsThatAKilledRuntimeLeaves) {
  const test::Scratch temporary;
  const std::filesystem::path anothers = temporary.write("dotnet-diagnostic-1-5-socket", "");
  Command command = scenario("Endings.Kill");
  command.arguments.insert(command.arguments.begin(), {"sh", "-c", R"("$@"; exit 0)", "sh"});
  command.environment["TMPDIR"] = temporary.path();
  EXPECT_EQ(recorded(command).orders(), "100 made, 100 in use");
  EXPECT_THAT(entries_of(temporary.path()), testing::ElementsAre(anothers));
}

TEST_F(DotnetCounting, SurvivesAProgramThatOverwritesItsMemory) {
  for (int seed = 1; seed <= 5; ++seed) {
    Command command = scenario("Endings.Scribble");
    command.environment["SEED"] = std::to_string(seed);
    // The host throws if a record refers to something that was not defined.
    const ScenarioRun run = recorded(command);
    EXPECT_EQ(run.end.status.signal, SIGKILL);
    EXPECT_THAT(run.notes, HasSubstr("overwrote some of the profiler's memory")) << seed;
  }
}

TEST_F(DotnetCounting, LeavesOutAChildAndSaysSo) {
  const ScenarioRun run = recorded(scenario("Counting.Parent"));
  EXPECT_EQ(run.orders(), "5 made, 0 in use");
  EXPECT_THAT(run.notes, HasSubstr("Another .NET process, Scenarios, was started."));
}

TEST_F(DotnetCounting, ProfilesOnlyTheChosenProcess) {
  const auto is_child = [](const test::Words& words) { return words.back() == "Endings.Exit"; };
  EXPECT_EQ(recorded(scenario("Counting.Parent"), {}, {.is_target = is_child}).orders(), "100 made, 30 in use");
}

TEST_F(DotnetCounting, OverridesWhatWouldKeepTheAgentOut) {
  Command command = scenario("Stacks.Lines");
  command.environment = {{"DOTNET_EnableDiagnostics", "0"},
                         {"COMPlus_EnableDiagnostics", "0"},
                         {"DOTNET_EnableDiagnostics_Profiler", "0"},
                         {"DOTNET_ENABLE_PROFILING", "0"},
                         {"CORECLR_PROFILER_PATH_64", "/nowhere/libother.so"}};
  const ScenarioRun run = recorded(command);
  EXPECT_EQ(run.orders(), "2 made, 0 in use");
  EXPECT_GT(run.site_in("Stacks.Lines").frames.back().line, 0U);
}

TEST(DotnetEnvironment, RefusesAnotherProfiler) {
  for (const std::string prefix : {"CORECLR_", "DOTNET_"}) {
    const Command command{.arguments = {"true"},
                          .environment = {{prefix + "ENABLE_PROFILING", "1"}, {prefix + "PROFILER", "{other}"}}};
    EXPECT_THAT([&] { recorded(command); },
                testing::ThrowsMessage<UserError>(HasSubstr(prefix + "PROFILER names another profiler, {other}")));
  }
}

}  // namespace
}  // namespace heaplight::runners::dotnet
