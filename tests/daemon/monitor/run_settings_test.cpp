// What heaplight.toml and the editor add to a run.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "daemon/workspace/tests.h"
#include "tests/daemon/rpc_client.h"
#include "tests/support/tools.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using testing::HasSubstr;

TEST(SampleSetting, ComesFromTheClosestEntryUnlessTheUserGivesOne) {
  const Scratch folder;
  const auto file = folder.write("app_test.cpp", "");
  const auto sample_of = [&](const char* name, std::uint64_t given = 0) {
    return workspace::resolve({.file = file, .name = name, .sample_bytes = given}).request.sample_bytes;
  };
  EXPECT_EQ(sample_of("App.Any"), 0);
  folder.write("heaplight.toml",
               "[[test]]\nname = 'App.Exact'\nsample = 0\n"
               "[[test]]\nname = 'App.Slow'\ntimeout = 9\n"
               "[[test]]\nsample = '4 KiB'\n");
  EXPECT_EQ(sample_of("App.Slow"), 4096);
  EXPECT_EQ(sample_of("App.Exact"), 1);
  EXPECT_EQ(sample_of("App.Exact", 512), 512);
  for (const char* wrong : {"-1", "true", "'often'", "'2 GiB'", "[1]"}) {
    folder.write("heaplight.toml", fmt::format("[[test]]\nsample = {}\n", wrong));
    EXPECT_THAT(error_of([&] { sample_of("App.Any"); }), HasSubstr("heaplight.toml:2: ")) << wrong;
  }
}

TEST(SampleSetting, OfOneMakesAProgramExact) {
  const Scratch folder;
  folder.write("heaplight.toml", "[[program]]\nsample = 4096\n");
  const auto sample_with = [&](const char* flags) {
    const Finished finished =
        run_script(folder, fmt::format("heaplight run -o r {} -- ls >&2 && heaplight report r --json", flags));
    return Json::parse(finished.output)["run"]["sample_bytes"];
  };
  EXPECT_EQ(sample_with(""), 4096);
  EXPECT_EQ(sample_with("--sample 1"), nullptr);
  EXPECT_EQ(sample_with("--sample 0"), nullptr);
}

class EditorSettings : public RpcClient {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("go");
    folder.write("shop/go.mod", "module shop\n\ngo 1.19\n");
    folder.write("shop/tagged.go", "//go:build a && b\n\npackage shop\n\nfunc init() { tagged = true }\n");
    folder.write("shop/shop.go", "package shop\n\nvar tagged bool\n");
    folder.write("shop/shop_test.go",
                 "package shop\n\nimport \"testing\"\n\nfunc TestTags(t *testing.T) { if !tagged { t.Fail() } }\n");
    // With the user's own build cache, since a new one costs half a minute.
    daemon = std::make_unique<Session>(folder,
                                       "GOCACHE=$(unset XDG_CACHE_HOME; go env GOCACHE) exec heaplight serve --stdio");
    initialize(R"({"capabilities": {"workspace": {"configuration": true}}})");
  }

  /// Answers the next request for settings, with null for all but one.
  void tell(const std::string& uri, const std::string& name, const Json& value) {
    const Json request = expect(
        fmt::format(R"({{"method": "workspace/configuration", "params": {{"items": [{{"scopeUri": "{}"}}]}}}})", uri));
    Json values;
    for (const Json& item : request["params"]["items"]) values.push_back(item["section"] == name ? value : Json());
    send(Json{{"id", request["id"]}, {"result", values}}.dump());
  }
};

TEST_F(EditorSettings, ReachTheBuildAndASilentEditorIsNotWaitedFor) {
  const std::string test = R"({"uri": "file://$DIR/shop/shop_test.go", "name": "TestTags"})";
  profile("told", test);
  tell("file://$DIR/shop/shop_test.go", "go.buildTags", "a b");
  EXPECT_EQ(expect(R"({"id": "told"})")["result"]["result"], "passed");

  send(R"({"id": "all", "method": "workspace/executeCommand",
           "params": {"command": "heaplight.profileAll", "arguments": [{"uri": "file://$DIR/shop"}]}})");
  tell("file://$DIR/shop", "go.buildFlags", Json::array({"-tags", "a,b"}));
  EXPECT_EQ(expect(R"({"id": "all"})")["result"]["rows"][0]["result"], "passed");

  profile("silent", test);
  const Json run = expect(R"({"id": "silent"})")["result"];
  EXPECT_EQ(run["result"], "failed");
  EXPECT_THAT(run["notes"].dump(), HasSubstr("did not tell its settings"));
}

}  // namespace
}  // namespace heaplight::test
