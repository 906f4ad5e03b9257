// Programs that the user works with while they run.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "runners/dart/service/vm_service.h"
#include "runners/text/words.h"
#include "tests/runners/dart/recording/recorded_dart.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using namespace std::chrono_literals;
using runners::dart::Json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(DartLive, HuntsALeak) {
  REQUIRE_TOOL("dart");
  DartHost host;
  const auto listed = [&] { return std::get<messages::InstanceList>(*host.inquiries.front()->answered); };
  host.then_order("nothing");
  host.then_press("reset");
  host.then_order("keep");
  host.then_press("snapshot");
  host.then_ask([&] { return runners::InstancesQuestion{.type = host.type_named("Order"), .limit = 3}; });
  host.then_ask([&] { return runners::InstanceQuestion{*listed().instances.at(0).id}; });
  host.then_order("forget");
  host.then_press("collect");
  host.then_ask([&] { return runners::TraceOrder{.type = host.type_named("Order"), .is_traced = false}; });
  host.then_order("keep");
  EXPECT_TRUE(host.record("serve").was_stopped);

  EXPECT_EQ(host.history_of("Order"),
            "reset: 500 live, 0 allocated\n"
            "snapshot: 1200 live, 700 allocated\n"
            "collect: 0 live, 700 allocated\n"
            "snapshot: 0 live, -500 gained\n"
            "end: 700 live, 200 gained\n");
  EXPECT_THAT(host.run.marks, ElementsAre("reset", "snapshot", "collect", "snapshot"));
  EXPECT_EQ(listed().count, 1200);
  EXPECT_FALSE(std::get<messages::Instance>(*host.inquiries.at(1)->answered).retaining_path.empty());
  EXPECT_EQ(host.of_type("Order", "alloc_objects"), 1200);
  EXPECT_EQ(host.of_type("Order", "inuse_objects"), 700);
}

TEST(DartLive, ChartsAndStopsAProgramThatCannotAnswer) {
  REQUIRE_TOOL("dart");
  DartHost host;
  std::size_t readings = 0;
  host.then_order("sleep");
  host.then([&] { return (readings = host.run.gauges["live_bytes"].size()) != 0; });
  host.then([&] { return host.run.gauges["live_bytes"].size() >= readings + 3; });
  EXPECT_EQ(host.record("serve").status.signal, SIGTERM);
  EXPECT_THAT(host.run.notes, HasSubstr("undercount: The isolate main was in native code"));
}

TEST(DartLive, KeepsWhatItHasWhenTheVmGoesAway) {
  REQUIRE_TOOL("dart");
  DartHost host;
  host.then([&] { return host.of_type("Order", "alloc_objects") == 500; });
  host.then_order("die");
  host.then([] { return false; });
  EXPECT_EQ(host.record("serve").status.signal, SIGKILL);
  EXPECT_THAT(host.run.notes, HasSubstr("undercount: The Dart VM went away"));
}

/// The program that serves, as its user would start it: with the profiler off.
class RunningShop {
 public:
  RunningShop(DartHost& host, const std::string& dds_option)
      : child_({.arguments = {"dart", "run", "--enable-vm-service=0", "--no-serve-devtools", dds_option, shop_file(),
                              "serve", host.orders_file()}},
               [&host](std::string_view text) { host.run.output += text; }) {
    const auto has_started = [&] {
      return runners::contains(host.run.output, "ready") && runners::contains(host.run.output, "=/\n");
    };
    while (!has_started() && !child_.wait_for(10ms)) continue;
    const std::size_t start = host.run.output.find("http://");
    address = host.run.output.substr(start, host.run.output.find('\n', start) - start);
    host.on_poll = [this] { child_.wait_for(0ms); };
  }

  /// "profiler=false traced=false Resume"
  [[nodiscard]] std::string state() const {
    runners::dart::VmService vm(address, {});
    std::string text;
    const Json flags = vm.call("getFlagList", {});
    for (const Json& flag : flags["flags"]) {
      if (flag["name"] == "profiler") text += "profiler=" + flag["valueAsString"].get<std::string>();
    }
    const Json id = vm.call("getVM", {})["isolates"][0]["id"];
    const Json isolate = vm.call("getIsolate", {{"isolateId", id}});
    const auto object = [&](const Json& reference) {
      return vm.call("getObject", {{"isolateId", id}, {"objectId", reference["id"]}});
    };
    text += " traced=" + object(object(isolate["rootLib"])["classes"][0])["traceAllocations"].dump();
    return text + ' ' + isolate["pauseEvent"]["kind"].get<std::string>();
  }

  std::string address;

 private:
  runners::Child child_;
};

TEST(DartAttach, RecordsThroughDdsAndLeavesTheVmAsItWas) {
  REQUIRE_TOOL("dart");
  DartHost host;
  const RunningShop shop(host, "--dds");
  host.then_press("reset");
  host.then_order("keep");
  runners::dart::record_attached(shop.address, {}, {}, host);

  EXPECT_EQ(host.header.project_root(), shop_file().parent_path());
  EXPECT_EQ(host.history_of("Order"), "reset: 500 live, 0 allocated\nend: 1200 live, 700 allocated\n");
  EXPECT_EQ(host.run.total("alloc_objects", "keep"), 700);
  EXPECT_EQ(host.outcome->result(), records::Outcome::STOPPED);
  EXPECT_THAT(host.run.notes, Not(HasSubstr("undercount")));
  EXPECT_EQ(shop.state(), "profiler=false traced=false Resume");
}

TEST(DartAttach, ReportsWhatTheVmDropped) {
  REQUIRE_TOOL("dart");
  DartHost host;
  RunningShop shop(host, "--no-dds");
  host.then_press("reset");
  // It holds the recorder up, so that nothing is drained meanwhile.
  host.then([&] {
    const Scratch scratch;
    std::filesystem::rename(scratch.write("draft", "flood"), host.orders_file());
    while (!runners::contains(host.run.output, "did flood")) host.on_poll();
    return true;
  });
  host.then_press("snapshot");
  runners::dart::record_attached(shop.address, {}, {}, host);
  EXPECT_LT(host.run.total("alloc_objects", "keep"), 100'000);
  EXPECT_THAT(host.run.notes, HasSubstr("undercount: The VM's buffer of about 60000 traces filled up"));
}

TEST(DartAttach, TakesWhatMakesSenseFromAnOddVm) {
  REQUIRE_TOOL("dart");
  std::string address;
  runners::Child vm({.arguments = {"dart", shop_file().replace_filename("odd_vm.dart")}},
                    [&](std::string_view text) { address += text; });
  while (!address.ends_with('\n') && !vm.wait_for(10ms)) continue;
  address.pop_back();

  DartHost host;
  host.then_press("snapshot");
  runners::dart::record_attached(address, {.traced_types = {"Order"}}, {}, host);
  EXPECT_EQ(host.history_of("Order"), "snapshot: 2 live, 3 allocated\nend: 2 live, 3 allocated\n");
  EXPECT_THAT(host.run.notes, HasSubstr("was paused when Heaplight attached"));

  // From its second run on, it refuses to profile.
  DartHost refused;
  refused.then_press("snapshot");
  runners::dart::record_attached(address, {.traced_types = {"Order"}}, {}, refused);
  EXPECT_EQ(refused.history_of("Order"), "snapshot: 2 live, 0 gained\nend: 2 live, 0 gained\n");
  EXPECT_THAT(refused.run.notes, HasSubstr("undercount: The VM's profiler is off and cannot be turned on"));
}

}  // namespace
}  // namespace heaplight::test
