// Attaching to a real VM, asking it about its objects, and reading a run that traced only some classes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/daemon/rpc_client.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

class LiveVm : public RpcClient {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("dart");
    std::filesystem::copy(HEAPLIGHT_SOURCE_DIR "/tests/daemon/snapshots/programs/parcels.dart", folder.path());
  }

  /// Returns its service's URL.
  std::string start_program() {
    program = std::make_unique<Session>(folder,
                                        "exec dart --profiler run --enable-vm-service=0/127.0.0.1 --no-dds "
                                        "--no-serve-devtools --write-service-info=info parcels.dart stay");
    program->read_through("alive");
    return Json::parse(folder.read("info"))["uri"];
  }

  std::unique_ptr<Session> program;
};

TEST_F(LiveVm, AnswersAnEditorUntilTheRunIsStopped) {
  const std::string url = start_program();
  initialize(R"({"initializationOptions": {"panel": true}, "workspaceFolders": [{"uri": "file://$DIR"}]})");
  command("attach", Json{{"url", url}}.dump(),
          R"({"result": {"state": "running", "knows": {"snapshots": true, "instances": true}}})");
  check("heaplight/control", R"({"run": "1", "control": "snapshot"})", R"({"result": {}})");
  const std::string parcels = R"({"run": "1", "query": {"filter": "Parcel"}})";
  while (check("heaplight/classes", parcels, "{}")["result"]["count"] != 2000) {
    expect(R"({"method": "heaplight/runUpdated"})");
  }

  const Json list =
      check("heaplight/instances", R"({"run": "1", "type": "Parcel", "limit": 2})", R"({"result": {"count": 2000}})");
  ASSERT_EQ(list["result"]["instances"].size(), 2);
  const Json instance =
      check("heaplight/instance", Json{{"run", "1"}, {"id", list["result"]["instances"][0]["id"]}}.dump(),
            R"({"result": {"members": [{"name": "weight", "value": {"text": "7"}}]}})");
  EXPECT_THAT(instance["result"]["retaining_path"].dump(), testing::HasSubstr("kept"));
  check("heaplight/instance", R"({"run": "1", "id": "made up"})", R"({"error": {"code": -32803}})");
  check("heaplight/instances", R"({"run": "1", "type": "Crate"})", R"({"error": {"message": "~no type"}})");
  check("heaplight/classes", parcels, R"({"result": {"rows": [{"is_traced": true}]}})");
  check("heaplight/trace", R"({"run": "1", "type": "Parcel", "is_traced": false})", R"({"result": {"run": "1"}})");
  check("heaplight/classes", parcels, R"({"result": {"rows": [{"is_traced": false}]}})");

  check("heaplight/stop", R"({"run": "1"})", "{}");
  expect(R"({"method": "heaplight/runUpdated", "params": {"state": "finished"}})");
  check("heaplight/instances", R"({"run": "1", "type": "Parcel"})", R"({"error": {"message": "~live program"}})");
}

TEST_F(LiveVm, OutlivesCtrlCAndItsSecretIsNotStored) {
  const std::string url = start_program();
  Session attached(folder, fmt::format("exec heaplight attach '{}' 2>&1", url));
  attached.read_through("Attached");
  attached.signal(SIGINT);
  const std::string summary = attached.read_rest();
  EXPECT_EQ(attached.wait(), 0) << summary;

  const Finished again =
      run_script(folder, fmt::format("heaplight attach '{}' --duration 100ms -o r && ls -R .cache && "
                                     "heaplight report r --view classes --filter Parcel",
                                     url));
  EXPECT_THAT(again.output, testing::HasSubstr("1 class, 2,000 objects"));
  const std::string secret = std::filesystem::path(url).parent_path().filename();
  ASSERT_GT(secret.size(), 8);
  EXPECT_THAT(summary + again.output + again.errors + folder.read("r"), testing::Not(testing::HasSubstr(secret)));
}

TEST_F(LiveVm, LeavesASummaryThatTellsTracedFromUnknown) {
  const std::string summary = run_script(folder, "heaplight test parcels.dart -o r").output;
  EXPECT_THAT(summary, testing::HasSubstr("2,000 objects  of the traced classes"));
  EXPECT_THAT(summary, testing::HasSubstr("Still in use at the end: 32.0 kB from one line"));
  EXPECT_THAT(run_script(folder, "heaplight report r --type _List").errors, testing::HasSubstr("was not traced"));
  EXPECT_THAT(
      run_script(folder, "heaplight test parcels.dart -o r --trace _List && heaplight report r --view types").output,
      testing::ContainsRegex("reference +_List"));
}

}  // namespace
}  // namespace heaplight::test
