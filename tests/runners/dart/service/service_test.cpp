#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "runners/dart/service/address.h"
#include "runners/dart/service/instances.h"
#include "runners/process/child.h"
#include "runners/text/words.h"
#include "tests/support/tools.h"
#include "tests/support/user_error.h"

namespace heaplight::runners::dart {
namespace {

using namespace std::chrono_literals;
using test::error_of;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(DartAddress, IsReadHoweverItWasPrinted) {
  for (const char* text : {"http://127.0.0.1:8181/Ab-c=/", "ws://127.0.0.1:8181/Ab-c=/ws", " 127.0.0.1:8181/Ab-c=\r\n",
                           "The Dart VM service is listening on http://127.0.0.1:8181/Ab-c=/",
                           "http://127.0.0.1:8181/Ab-c=/devtools/?uri=ws://127.0.0.1:8181/Ab-c=/ws",
                           "http://127.0.0.1:9100/#/?theme=dark&uri=http%3A%2F%2F127.0.0.1%3A8181%2FAb-c%3D%2F&a=b"}) {
    const ServiceAddress address = parse_address(text);
    EXPECT_EQ(address.authority() + address.path, "127.0.0.1:8181/Ab-c=/ws") << text;
  }
  EXPECT_EQ(parse_address("http://[::1]:8181").host, "::1");
}

TEST(DartAddress, SaysWhatIsWrong) {
  for (const char* text : {"", "app.dart", "http://localhost/", "http://:1/", "ftp://a:1/", "a:70000", "two words"}) {
    EXPECT_THAT(error_of([&] { parse_address(text); }), HasSubstr("not the URL of a Dart VM")) << text;
  }
  EXPECT_THAT(error_of([] { parse_address("wss://127.0.0.1:1/"); }), HasSubstr("TLS"));
}

class DartService : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL("dart"); }

  void start(const char* development_service) {
    child.emplace(
        Command{{"dart", "run", "--enable-vm-service=0/127.0.0.1", development_service, "--no-serve-devtools", script}},
        [this](std::string_view text) { output += text; });
    wait_for("open\n");
    wait_for("=/");
  }

  void wait_for(std::string_view text) {
    while (!contains(output, text)) ASSERT_FALSE(child->wait_for(10ms)) << output;
  }

  const std::string script = HEAPLIGHT_SOURCE_DIR "/tests/runners/dart/service/shop.dart";
  std::string output;
  std::optional<Child> child;
};

std::vector<std::string> lines_of(const std::vector<messages::Member>& members) {
  std::vector<std::string> lines;
  lines.reserve(members.size());
  for (const auto& [name, value] : members) lines.push_back(name + ": " + value.type + " " + value.text);
  return lines;
}

TEST_F(DartService, ShowsAnObjectWithoutKeepingItAlive) {
  start("--no-dds");
  VmService vm(output, {});
  const Json about = vm.call("getVM", {});
  const std::string isolate = about["isolates"][0]["id"];
  const auto orders = [&] {
    const Json profile = vm.call("getAllocationProfile", {{"isolateId", isolate}, {"gc", true}});
    for (const Json& row : profile["members"]) {
      if (row["class"]["name"] == "Order") return row;
    }
    return Json();
  };
  Inspector inspector(vm);
  const IsolateClass order{isolate, orders()["class"]["id"]};
  const messages::InstanceList list = inspector.instances_of({&order, 1}, 1);
  EXPECT_EQ(list.count, 2);
  ASSERT_EQ(list.instances.size(), 1U);

  const messages::Instance instance = inspector.describe(*list.instances[0].id);
  EXPECT_THAT(lines_of(instance.members),
              ElementsAre(testing::MatchesRegex("id: int [12]"), "note:  <not initialized>",
                          "name: String '" + std::string(127, 'a') + "\uFFFD…'", "place: Record "));
  EXPECT_THAT(lines_of(inspector.describe(*instance.members[3].value.id).members),
              ElementsAre("$1: int 7", "shelf: String 'top'"));
  std::vector<messages::Member> path;
  path.reserve(instance.retaining_path.size());
  for (const auto& step : instance.retaining_path) path.push_back({step.through, step.holder});
  ASSERT_THAT(lines_of(path), ElementsAre(testing::EndsWith("]: List length 2"), "['late']: Map length 1",
                                          "orders: Shop ", ": Field shop"));
  EXPECT_EQ(instance.retaining_path.back().source->file, script);
  EXPECT_EQ(instance.retaining_path.back().source->line, 17);
  EXPECT_EQ(instance.retaining_path[2].source->line, 14);
  EXPECT_THAT(lines_of(inspector.describe(*path[1].value.id).members), ElementsAre("['late']: List length 2"));

  ASSERT_EQ(kill(about["pid"], SIGUSR1), 0);
  wait_for("closed");
  EXPECT_FALSE(inspector.describe(*list.instances[0].id).root);
  inspector.release();
  EXPECT_EQ(orders()["instancesCurrent"], 0);
  EXPECT_THAT(error_of([&] { inspector.describe(*list.instances[0].id); }), HasSubstr("no longer at hand"));
}

TEST_F(DartService, ExplainsAWrongCodeAndADeadVm) {
  start("--dds");
  const ServiceAddress address = parse_address(output);
  EXPECT_THAT(error_of([&] { VmService(address.authority() + "/wrong=/", {}); }), HasSubstr("did not accept the code"));

  VmService vm(output, {});
  EXPECT_THROW(vm.call("getIsolate", {{"isolateId", "isolates/1"}}), ServiceError);
  child.reset();
  EXPECT_THROW(vm.call("getVM", {}), VmGone);
  EXPECT_THAT(error_of([&] { VmService(output, {}); }),
              AllOf(HasSubstr("No Dart VM answers at " + address.authority()), Not(HasSubstr(address.path))));
}

}  // namespace
}  // namespace heaplight::runners::dart
