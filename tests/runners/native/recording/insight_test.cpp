// What a run knows beyond its totals: types, sizes and time; and what sampling and pausing leave of it.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "runners/native/source/new_expression.h"
#include "tests/runners/native/recording/recorded_run.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using runners::native::Scope;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

const std::string scenarios_program = HEAPLIGHT_SCENARIOS;

bool holds(const RecordedSite& site, std::string_view function) {
  return std::ranges::any_of(site.frames, [&](const RecordedFrame& frame) {
    return frame.name == function || frame.name == "bank::" + std::string(function);
  });
}

std::string types_under(const RecordedRun& run, std::string_view function) {
  std::string names;
  for (const RecordedSite& site : run.sites) {
    if (holds(site, function)) names += (names.empty() ? "" : " and ") + site.type;
  }
  return names;
}

class Types : public testing::TestWithParam<Words> {};

TEST_P(Types, AreNamedOrUnknownButNeverGuessed) {
  REQUIRE_TOOL(GetParam().front());
  const Scratch scratch;
  const RecordedRun run = record_run({{compile(scratch, "types", {"types.cpp", GetParam()[1]}, GetParam()[0])}});
  const bool is_gcc = GetParam().front() == "g++";
  const std::string long_name = is_gcc ? "long int" : "long";
  const std::vector<std::pair<std::string, std::string>> expected{
      {"qualified", "shop::Order"},
      {"nearest_scope", "bank::Order"},
      {"aliased", "shop::Order"},
      {"over_lines", "shop::Box<" + long_name + ">"},
      {"other_instance", "shop::Box<double>"},
      {"built_in", "unsigned int[]"},
      {"pointers", "shop::Order*[]"},
      {"with_a_count", "shop::Guarded[]"},
      {"local", "local::Local"},
      {"nested_in_a_template", "List<char>::Node and List<" + long_name + ">::Node"},
      {"parameter", "shop::Order"},
      {"unique", "shop::Order"},
      {"unique_array", "shop::Order[]"},
      {"shared", "shop::Order"},
      {"vector_of_one", "shop::Order[]"},
      {"list_node", "std::_List_node<int>"},
      {"string", "char[]"},
      {"from_malloc", "unknown"},
      {"placed_in_malloc", "unknown"},
      {"behind_a_macro", "unknown"},
  };
  for (const auto& [function, type] : expected) EXPECT_EQ(types_under(run, function), type) << function;
  for (const RecordedSite& site : run.sites) {
    const auto users = std::ranges::find(site.frames.rbegin(), site.frames.rend(), false, &RecordedFrame::is_system);
    if (holds(site, "copy")) {
      EXPECT_EQ(users->name, "copy") << "An implicit copy constructor is not the line to change.";
    }
  }
  if (is_gcc) {
    EXPECT_EQ(types_under(run, "in_a_tail_call"), "shop::Order");
  }
}

INSTANTIATE_TEST_SUITE_P(Insight, Types,
                         testing::Values(Words{"g++", "-O2"}, Words{"g++", "-O0"}, Words{"g++", "-gsplit-dwarf"},
                                         Words{"clang++", "-O2"}, Words{"clang++", "-O0"}));

TEST(Types, AnEditedSourceGivesNoWrongName) {
  const Scratch scratch;
  const std::string text = "struct A { int a; };\nstruct B { long b[2]; } b;\nA* a;\nint main() { a = new A(); }\n";
  const std::string source = scratch.write("edited.cc", text);
  const std::string program = compile(scratch, "program", {source, "-O0"});
  EXPECT_EQ(record_run({{program}}).site_in("main").type, "A");

  scratch.write("edited.cc", std::string(text).replace(text.find("new A"), 5, "new B"));
  EXPECT_EQ(record_run({{program}}).site_in("main").type, "unknown");
}

TEST(NewExpression, IsFoundByItsStartItsEndOrTheCallAroundIt) {
  const auto tokens = runners::native::tokenize("f(new A(1),\r\n\tnew b::B<C<int>>*[2]); // new D\ng(new E);");
  const auto names_at = [&](int line, int column) {
    std::string names;
    for (const auto& found : runners::native::new_expressions_at(tokens, line, column)) {
      names += found.name.back() + found.arguments + std::string(found.pointers, '*') + (found.is_array ? "[] " : " ");
    }
    return names;
  };
  EXPECT_EQ(names_at(1, 3), "A ");
  EXPECT_EQ(names_at(1, 10), "A ");
  EXPECT_EQ(names_at(1, 2), "A B<C<int>>*[] ");
  EXPECT_EQ(names_at(2, 2), "B<C<int>>*[] ");
  EXPECT_EQ(names_at(3, 0), "E ");
  EXPECT_EQ(names_at(1, 4), "");
}

TEST(Sizes, OneStackHasASiteForEachPowerOfTwo) {
  std::map<std::uint32_t, std::int64_t> objects;
  for (const RecordedSite& site : record_run({{scenarios_program, "many_sizes"}}).sites) {
    if (holds(site, "many_sizes")) objects[site.size_class] += site.values.at("alloc_objects");
  }
  EXPECT_THAT(objects, ElementsAre(Pair(0, 2), Pair(1, 1), Pair(2, 2), Pair(3, 4), Pair(4, 8), Pair(5, 3)));
}

TEST(Timeline, ATestOfMicrosecondsHasEveryStep) {
  const RecordedRun run = record_run({{HEAPLIGHT_SCOPED_TESTS_O2, "--gtest_filter=Lifetime.*"}}, Scope::test);
  std::vector<std::int64_t> steps = run.gauges.at("live_bytes");
  steps.erase(std::ranges::unique(steps).begin(), steps.end());
  EXPECT_THAT(steps, ElementsAre(0, 16, 18, 16, 17, 16, 20, 16, 24, 16, 0));
  EXPECT_EQ(run.epoch_ends_ns.size(), 10);
  EXPECT_LE(run.epoch_ends_ns.back(), run.end.duration_ns);
  EXPECT_GT(run.gauges.at("rss_bytes").front(), 1'000'000);
}

TEST(Timeline, HoldsABriefPeakAndEndsAtWhatIsInUse) {
  const RecordedRun run = record_run({{scenarios_program, "peak"}});
  EXPECT_EQ(std::ranges::max(run.gauges.at("live_bytes")), run.total("peak_space"));
  EXPECT_EQ(run.gauges.at("live_bytes").back(), run.total("inuse_space"));
  EXPECT_EQ(run.error_bounds.at("peak_space"), 0);
  EXPECT_TRUE(std::ranges::is_sorted(run.epoch_ends_ns));
  EXPECT_THAT(run.epoch_ends_ns.size(), testing::AllOf(testing::Gt(50), testing::Lt(500)));
}

TEST(Timeline, OfAGrowingHeapNeverFallsThoughTwoSidesTakeReadings) {
  std::vector<std::int64_t> objects = record_run({{scenarios_program, "only_grows"}}).gauges.at("live_objects");
  EXPECT_EQ(objects.back(), 30'000);
  // At the very end the runtime's own blocks go.
  objects.pop_back();
  EXPECT_GT(objects.size(), 500);
  EXPECT_TRUE(std::ranges::is_sorted(objects)) << testing::PrintToString(objects);
}

TEST(Peak, OfBusyThreadsIsWithinItsStatedBound) {
  const RecordedRun run = record_run({{scenarios_program, "meeting"}});
  constexpr std::int64_t held_at_meeting = 4 * 20'000 * 100;
  EXPECT_EQ(run.error_bounds.at("peak_space"), 4 * 64 * 1024);
  EXPECT_LE(run.total("peak_space", "hold"), held_at_meeting);
  EXPECT_GE(run.total("peak_space", "hold"), held_at_meeting - run.error_bounds.at("peak_space"));
}

TEST(Sampling, EstimatesSmallBlocksWithoutBiasAndCountsLargeOnes) {
  const RecordedRun run = record_run({{scenarios_program, "mixed"}}, Scope::program, {.sample_bytes = 1000});
  // 20,000 samples are expected, so this allows eight standard deviations.
  EXPECT_NEAR(run.total("alloc_objects", "churn"), 2'000'000, 8 * 100 * std::sqrt(20'000));
  EXPECT_EQ(run.total("alloc_objects", "churn") % 100, 0);
  EXPECT_EQ(run.total("alloc_space", "churn"), 10 * run.total("alloc_objects", "churn"));
  EXPECT_EQ(run.total("temporary_objects", "churn"), run.total("alloc_objects", "churn"));
  EXPECT_EQ(run.total("inuse_objects", "churn"), 0);
  EXPECT_EQ(run.of("hold"), "7 objects, 4200 bytes; in use 7, 4200");
}

TEST(Sampling, SeesAnotherThreadFreeWhatItPicked) {
  const RecordedRun run = record_run({{scenarios_program, "handed_over"}}, Scope::program, {.sample_bytes = 240});
  EXPECT_NEAR(run.total("alloc_objects", "hold"), 120'000, 8 * 10 * std::sqrt(12'000));
  // Each of four threads keeps one block, which counts ten times if it was picked.
  EXPECT_LE(run.total("inuse_objects", "hold"), 40);
}

TEST(Sampling, OfEveryByteIsExactAtEachEntryPoint) {
  const RecordedRun exact = record_run({{scenarios_program, "entry_points"}}, Scope::program);
  const RecordedRun sampled = record_run({{scenarios_program, "entry_points"}}, Scope::program, {.sample_bytes = 1});
  for (const char* site : {"c_entry_points", "cpp_entry_points", "tiny_neighbours"}) {
    EXPECT_GT(exact.total("alloc_objects", site), 0);
    EXPECT_EQ(sampled.of(site), exact.of(site));
  }
}

TEST(Pausing, LeavesOutWhatIsAllocatedMeanwhile) {
  const Scratch scratch;
  // The program prints each step, then waits for a file, which is made once the control has taken effect.
  const auto control = [&](const RecordSums& run) -> std::optional<std::string> {
    scratch.write(std::to_string(run.marks.size()), "");
    if (run.output.size() < run.marks.size()) return std::nullopt;
    return run.marks.size() % 2 == 0 ? "stop" : "start";
  };
  const RecordedRun run =
      record_run({{scenarios_program, "in_steps"}, scratch.path()}, Scope::program, {.control = control});
  EXPECT_THAT(run.marks, ElementsAre("stop", "start", "stop"));
  EXPECT_EQ(run.of("in_steps"), "2 objects, 60 bytes; in use 1, 40");
  EXPECT_THAT(run.notes, HasSubstr("info: Collection was stopped"));
}

}  // namespace
}  // namespace heaplight::test
