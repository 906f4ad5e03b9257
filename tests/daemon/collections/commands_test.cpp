// Collections and benchmarks in the terminal.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/daemon/folded_run.h"
#include "tests/daemon/session.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class CollectorCommands : public testing::Test {
 protected:
  CollectorCommands() {
    folder.write("gc.log",
                 "gc 1 @1.000s 4%: 0.5+20+0.25 ms clock, 1+2/3/4+0.5 ms cpu, 100->110->90 MB, 120 MB goal, 2 P\n"
                 "gc 2 @30.000s 2%: 1+10+0.5 ms clock, 2+0/5/5+1 ms cpu, 170->170->40 MB, 180 MB goal, 2 P (forced)\n");
  }

  std::string output_of(const std::string& script) {
    const Finished finished = run_script(folder, script);
    EXPECT_EQ(finished.status, 0) << script << '\n' << finished.errors;
    return finished.output;
  }

  Scratch folder;
};

TEST_F(CollectorCommands, ShowALog) {
  EXPECT_THAT(
      output_of("heaplight report gc.log"),
      AllOf(HasSubstr("gc.log is a garbage collector's log of 30.0 s"), ContainsRegex("Collections +2 +1 forced"),
            ContainsRegex("Paused +2.25 ms"), ContainsRegex("Most live +94.4 MB +after collection 1"),
            HasSubstr("Heaplight's MB is 1,000,000 bytes")));
  EXPECT_THAT(output_of("heaplight report gc.log --view collections"),
              AllOf(ContainsRegex("1 +1.000 s +104.9 MB +115.3 MB +94.4 MB +125.8 MB +20.8 ms +750 µs +4% +2 "),
                    HasSubstr("0.5 + 20 + 0.25"), HasSubstr("1 + 2/3/4 + 0.5"),
                    HasSubstr("Sweep termination + Assist/Background/Idle + Mark termination")));
  EXPECT_THAT(output_of("heaplight report gc.log --view timeline"),
              AllOf(HasSubstr("Heap goal"), HasSubstr("Garbage collections: 2.")));
  EXPECT_EQ(json::parse(output_of("heaplight report gc.log --json"))["collections"]["row_count"], 2);
  const json late = json::parse(output_of("heaplight report gc.log --view collections --from 5000 --json"))["rows"];
  ASSERT_EQ(late.size(), 1);
  EXPECT_EQ(json({late[0]["number"], late[0]["heap_before"], late[0]["heap_after"]}), json({2, 170 << 20, 40 << 20}));
}

TEST_F(CollectorCommands, SayThatALogHasNoStacks) {
  write_run(folder / "a.run", records_of("main 8"));
  for (const std::string arguments :
       {"report gc.log --view flame", "report gc.log --view types", "report gc.log --view lines",
        "report gc.log --filter a", "report a.run --baseline gc.log", "export gc.log --format pprof",
        "diff gc.log a.run", "merge -o b.run a.run gc.log"}) {
    const Finished finished = run_script(folder, "heaplight " + arguments);
    EXPECT_EQ(finished.status, 2) << arguments;
    EXPECT_THAT(finished.errors, HasSubstr("gc.log has no stacks")) << arguments;
  }
}

TEST_F(CollectorCommands, GiveABenchmarksFiguresPerOperation) {
  std::vector<records::Record> records = records_of("bench@1 48000 2000");
  records.back().mutable_outcome()->set_operations(1000);
  write_run(folder / "a.run", records);
  EXPECT_THAT(output_of("heaplight report a.run"),
              ContainsRegex("Per operation +48 B/op +2 objects/op +over 1,000 operations"));
}

TEST_F(CollectorCommands, AgreeWithTheRuntimeThatWroteTheLog) {
  REQUIRE_TOOL("go");
  // With the user's own build cache, since a new one costs half a minute.
  std::istringstream told(output_of("unset XDG_CACHE_HOME; go build -o collector '" HEAPLIGHT_SOURCE_DIR
                                    "/tests/daemon/collections/programs/collector.go' && "
                                    "GODEBUG=gctrace=1,scavtrace=1 ./collector 2>real.log"));
  std::int64_t count = 0;
  std::int64_t forced = 0;
  std::int64_t live = 0;
  told >> count >> forced >> live;
  const json list = json::parse(output_of("heaplight report real.log --view collections --json"));
  EXPECT_EQ(json({list["row_count"], list["forced_count"]}), json({count, forced})) << folder.read("real.log");
  EXPECT_EQ(list["rows"].back()["heap_after"], live >> 20 << 20);
  for (const json& note : list["run"]["notes"]) EXPECT_EQ(note["level"], "info") << note << folder.read("real.log");
  EXPECT_THAT(output_of("heaplight report real.log --view timeline"), HasSubstr("Released"));
}

}  // namespace
}  // namespace heaplight::test
