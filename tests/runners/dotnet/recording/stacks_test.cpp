#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "runners/dotnet/agent/messages.h"
#include "tests/runners/dotnet/recording/scenario.h"

namespace heaplight::runners::dotnet {
namespace {

using DotnetStacks = WithDotnet;

std::string text_at(const test::RecordedFrame& frame) {
  std::ifstream file(frame.file);
  std::string text;
  for (std::uint32_t line = 0; line < frame.line; ++line) std::getline(file, text);
  return text;
}

bool is_our_type(const test::RecordedSite& site) {
  return site.type.find("Order") != std::string::npos || site.type.find("Point") != std::string::npos;
}

/// What was allocated under a method, with the comment on its line.
test::Words marked_lines_in(const ScenarioRun& run, const std::string& method) {
  test::Words lines;
  for (const test::RecordedSite& site : run.sites) {
    const auto frame = std::ranges::find(site.frames, method, &test::RecordedFrame::name);
    if (frame == site.frames.end() || !is_our_type(site)) continue;
    const std::string text = text_at(*frame);
    lines.push_back(fmt::format("{}: {} {} at {}", names_in(site), site.values.at("alloc_objects"), site.type,
                                text.substr(text.find("// ") + 3)));
  }
  return lines;
}

/// Of the objects that our own code made. The runtime's walk leaves out generated methods and most native code.
std::map<std::string, std::int64_t> managed_stacks_of(const std::string& name, bool is_plain) {
  Command command = scenario(name);
  if (is_plain) command.environment[agent::dotnet::plain_stacks_variable] = "1";
  std::map<std::string, std::int64_t> counts;
  for (const test::RecordedSite& site : recorded(command).sites) {
    if (!is_our_type(site)) continue;
    std::string stack;
    for (const test::RecordedFrame& frame : site.frames) {
      if (!frame.module.empty()) stack += fmt::format("{}:{};", frame.name, frame.line);
    }
    counts[stack + site.type] += site.values.at("alloc_objects");
  }
  return counts;
}

TEST_F(DotnetStacks, AreThoseThatTheRuntimeWalks) {
  const auto plain = managed_stacks_of("Stacks.Shapes", true);
  EXPECT_GT(plain.size(), 50U);
  EXPECT_THAT(managed_stacks_of("Stacks.Shapes", false), testing::ContainerEq(plain));
}

TEST_F(DotnetStacks, ForgetUnloadedCode) {
  EXPECT_THAT(managed_stacks_of("Stacks.Unloading", false),
              testing::ContainerEq(managed_stacks_of("Stacks.Unloading", true)));
  const ScenarioRun run = recorded(scenario("Stacks.Unloading"));
  for (int round = 0; round < 10; ++round)
    EXPECT_EQ(run.total("alloc_objects", fmt::format("Generated{}", round)), round + 1);
  // These come from a copy in memory, whose names only the agent can know.
  std::map<std::string, std::int64_t> copied;
  for (const test::RecordedSite& site : run.sites) {
    if (site.type == "Order" || site.type == "Point") {
      if (site.frames.back().module == "Scenarios.dll")
        copied[site.frames.back().name + ' ' + site.type] += site.values.at("alloc_objects");
    }
  }
  EXPECT_THAT(copied,
              testing::ElementsAre(testing::Pair("Stacks.Even Order", 5), testing::Pair("Stacks.Odd Point", 5)));
}

TEST_F(DotnetStacks, HaveNoLimitOnDepth) {
  const ScenarioRun run = recorded(scenario("Stacks.Deep"));
  EXPECT_EQ(std::ranges::count(run.site_in("Stacks.Leaf").frames, "Stacks.Recurse", &test::RecordedFrame::name), 3001);
}

TEST_F(DotnetStacks, HaveLines) {
  const ScenarioRun run = recorded(scenario("Stacks.Lines"));
  EXPECT_THAT(marked_lines_in(run, "Stacks.Lines"),
              testing::ElementsAre("Program.Main;Stacks.Lines: 1 Order at first line",
                                   "Program.Main;Stacks.Lines: 1 Point at second line",
                                   "Program.Main;Stacks.Lines;Objects.Drop: 1 Order at third line"));
  EXPECT_THAT(run.notes, testing::HasSubstr("This build is optimized, so lines are approximate"));
}

// The runtime's own walk is no oracle here: it puts a handler on the line that threw.
TEST_F(DotnetStacks, PutAHandlerOnItsOwnLineAndSkipWhatThrew) {
  const std::string handlers = "Program.Main;Stacks.Exceptions;Stacks.Handlers";
  EXPECT_THAT(marked_lines_in(recorded(scenario("Stacks.Exceptions")), "Stacks.Handlers"),
              testing::UnorderedElementsAre(handlers + ";Stacks.Leaf: 8 Order at filter",
                                            handlers + ";Stacks.Left;Stacks.Leaf: 8 Order at finally",
                                            handlers + ";Stacks.Right;Stacks.Leaf: 8 Order at catch",
                                            handlers + ": 8 Order at inner catch"));
}

TEST_F(DotnetStacks, ShowAnAsyncMethodOnce) {
  std::map<std::string, std::string> stacks;
  for (const test::RecordedSite& site : recorded(scenario("Stacks.Async")).sites) stacks[site.type] = names_in(site);
  EXPECT_EQ(stacks["Order"], "Program.Main;Stacks.Async;Stacks.Load");
  EXPECT_THAT(stacks["Point"],
              testing::AllOf(testing::StartsWith("System.Threading."), testing::EndsWith(";Stacks.Load")));
}

TEST_F(DotnetStacks, TellSystemAndNativeCode) {
  const ScenarioRun run = recorded(scenario("Stacks.Shapes"));
  int callbacks = 0;
  for (const test::RecordedSite& site : run.sites) {
    for (const test::RecordedFrame& frame : site.frames) {
      EXPECT_EQ(frame.is_system, !frame.module.ends_with("Scenarios.dll")) << frame.name;
      EXPECT_TRUE(frame.is_native || frame.name != "[native code]");
    }
    EXPECT_TRUE(site.frames.size() == 1 || !site.frames.back().is_native) << names_in(site);
    if (names_in(site).ends_with("[native code];Stacks.Compare;Stacks.Leaf")) ++callbacks;
  }
  EXPECT_GT(callbacks, 0);
}

}  // namespace
}  // namespace heaplight::runners::dotnet
