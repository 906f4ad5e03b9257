// The edit-and-save loop, between a client and the real daemon. A test's totals include one object of 24 bytes
// that light_test.cpp makes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/daemon/rpc_client.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* document = R"({"textDocument": {"uri": "file://$DIR/app_test.cpp"}})";
constexpr const char* file = R"({"uri": "file://$DIR/app_test.cpp"})";
constexpr const char* leaks = R"({"uri": "file://$DIR/app_test.cpp", "name": "App.Leaks"})";
constexpr const char* with_panel =
    R"({"rootUri": "file://$DIR", "initializationOptions": {"panel": true}, "capabilities":
    {"workspace": {"inlayHint": {"refreshSupport": true}, "codeLens": {"refreshSupport": true}}}})";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

class EditorLoop : public RpcClient {
 protected:
  void SetUp() override { REQUIRE_TOOL("cmake"); }

  void save(const std::string& name, const std::string& text) const {
    folder.write(name, text);
    notify("textDocument/didSave", R"({"textDocument": {"uri": "file://$DIR/)" + name + "\"}}");
  }

  void edit(const std::string& text, const std::string& uri = "file://$DIR/app_test.cpp") const {
    notify("textDocument/didOpen", Json{{"textDocument", {{"uri", uri}, {"text", text}}}}.dump());
  }

  /// Each is "LINE: LABEL", with lines from 1.
  std::vector<std::string> hints(const std::string& params = document) {
    std::vector<std::string> lines;
    const Json reply = check("textDocument/inlayHint", params, "{}");
    for (const Json& hint : reply.at("result")) {
      lines.push_back(fmt::format("{}: {}", hint["position"]["line"].get<int>() + 1, hint["label"].get<std::string>()));
    }
    return lines;
  }

  Json expect_diagnostics(const std::string& name, const std::string& diagnostics) {
    return expect(fmt::format(R"({{"params": {{"uri": "file://$DIR/{}", "diagnostics": {}}}}})", name, diagnostics));
  }

  Json expect_rerun() {
    return expect(R"({"params": {"is_rerun": true, "state": "finished", "is_pinned": false}})")["params"];
  }

  void watch_leaks() {
    command("watch", leaks, R"({"result": {"tests": [{"name": "App.Leaks"}]}})");
    expect(R"({"method": "heaplight/watchedChanged", "params": {"tests": [{"run": "1"}]}})");
  }

  std::string source = folder.read("app_test.cpp");
};

TEST_F(EditorLoop, MarksFollowEditsThroughLinksAndOddNames) {
  std::filesystem::create_directory_symlink(".", folder / "a é");
  const std::string uri = "file://$DIR/a%20%C3%A9/app_test.cpp";
  const std::string linked = R"({"position": {"line": 8, "character": 0}, "textDocument": {"uri": ")" + uri + "\"}}";
  initialize(R"({"rootUri": "file://$DIR/a%20%C3%A9"})");
  command("profileTest", leaks, R"({"result": {"result": "passed", "baselines": []}})");
  EXPECT_THAT(hints(linked), ElementsAre("7: 300 B · 3 objects"));
  expect_diagnostics("a%20%C3%A9/app_test.cpp",
                     R"([{"severity": 2, "message": "~leaks 200 B in 2 objects", "range": {"start": {"line": 6}},
      "relatedInformation": [{"message": "~Allocated in", "location": {"range": {"start": {"line": 6}}}}]}])");

  edit("// One\r\n// Two\r\n" + replaced(source, "malloc(100); }\n", "malloc(100); } // é😀\r\n"), uri);
  check("textDocument/inlayHint", linked,
        R"j({"result": [{"position": {"line": 8, "character": 75}, "label": "300 B · 3 objects (stale)"}]})j");
  expect_diagnostics("a%20%C3%A9/app_test.cpp", R"j([{"message": "~(stale)", "range": {"start": {"line": 8}}}])j");
  check("textDocument/hover", linked,
        R"({"result": {"contents": {"kind": "plaintext",
          "value": "~Lost: 200 B in 2 objects\n- Still reachable at the end: 100 B"}}})");
  check("textDocument/codeLens", linked,
        R"j({"result": [{"command": {"title": "~324 B · 4 objects · 200 B lost (stale)"}},
      {"command": {"command": "heaplight.watch"}}, {"command": {"command": "heaplight.pin"}}]})j");
  const Json place = check("heaplight/locate", R"({"uri": "file://$DIR/app_test.cpp", "line": 9})",
                           R"({"result": {"run": "1", "name": "App_Leaks"}})");
  check("heaplight/nodeLines", place["result"].dump(), R"({"result": {"lines": [{"line": 9}]}})");
  check("heaplight/locate", R"({"uri": "file://$DIR/app_test.cpp", "line": 10})",
        R"({"error": {"message": "~allocated nothing"}})");

  notify("textDocument/didClose", linked);
  folder.write("app_test.cpp", "\n" + source);
  expect_diagnostics("a%20%C3%A9/app_test.cpp", R"([{"range": {"start": {"line": 7}}}])");
  command("clearMarks", "", R"({"result": {"runs": [{"run": "1"}]}})");
  expect_diagnostics("a%20%C3%A9/app_test.cpp", "[]");
  EXPECT_THAT(hints(), IsEmpty());

  const Json runs = check("heaplight/runs", "null", "{}");
  check("heaplight/open", Json{{"path", runs["result"]["runs"][0]["path"]}}.dump(), R"({"result": {"run": "2"}})");
  EXPECT_THAT(hints(), ElementsAre("8: 300 B · 3 objects (stale)"));
}

TEST_F(EditorLoop, ComparesEachSaveWithThePreviousOrThePinnedRun) {
  initialize(with_panel);
  watch_leaks();
  expect(R"({"method": "workspace/inlayHint/refresh"})");
  check("heaplight/methods", R"({"run": "1", "query": {"baseline": "previous"}})",
        R"({"error": {"message": "~no previous run"}})");

  save("app_test.cpp", "\n" + replaced(source, "kept = malloc(100)", "free(kept = malloc(8))"));
  EXPECT_EQ(expect_rerun()["baselines"][0]["kind"], "previous");
  EXPECT_THAT(hints(), ElementsAre("8: 24 B · 3 objects · −92%"));
  expect_diagnostics("app_test.cpp", "[]");
  for (const char* baseline : {"previous", "1"}) {
    check("heaplight/methods", Json{{"run", "2"}, {"query", {{"baseline", baseline}}}}.dump(),
          R"({"result": {"rows": [{"self_change": -276}]}})");
  }

  command("pin", R"({"run": "1"})", R"({"result": {"is_pinned": true, "is_watched": true}})");
  save("app_test.cpp", replaced(source, "kept = malloc(100); }", "kept = nullptr; \n free(kept = malloc(5)); }"));
  expect(R"({"params": {"run": "3", "baselines": [{"kind": "pinned"}, {"kind": "previous"}]}})");
  EXPECT_THAT(hints(), ElementsAre("7: no allocations · −100%", "8: 5 B · 1 object · new"));
  const Json history =
      check("heaplight/history", R"({"run": "3"})", R"({"result": {"entries": [{}, {}, {"is_pinned": true}]}})");
  check("heaplight/open", Json{{"path", history["result"]["entries"][1]["path"]}}.dump(), R"({"result": {}})");
  EXPECT_THAT(hints(), ElementsAre("7: no allocations · −100%", "8: 5 B · 1 object · new"));
  command("pin", R"({"run": "3", "is_pinned": false})", R"({"result": {"baselines": [{"kind": "previous"}]}})");
}

TEST_F(EditorLoop, KeepsTheLastMarksWhileTheBuildFails) {
  folder.write("app_test.cpp",
               replaced(replaced(source, "#include <string.h>", "#include \"size.h\""), "malloc(100)", "malloc(SIZE)"));
  folder.write("size.h", "#include <string.h>\n#define SIZE 100\n");
  initialize(R"({"rootUri": "file://$DIR"})");
  command("watch", R"({"uri": "file://$DIR/app_test.cpp", "line": 7})",
          R"({"result": {"tests": [{"name": "App.Leaks"}]}})");
  expect(R"({"method": "window/showMessage", "params": {"message": "~runs again on each save"}})");
  expect(R"({"method": "window/showMessage", "params": {"message": "~App.Leaks passed"}})");

  save("size.h", "#include <string.h>\nint broken = ;\n#define SIZE 100\n");
  expect_diagnostics("size.h", R"([{"severity": 1, "message": "~does not build", "range": {"start": {"line": 1}}}])");
  EXPECT_THAT(hints(), ElementsAre("7: 300 B · 3 objects"));
  check("heaplight/watched", "null", R"({"result": {"tests": [{"run": "1", "error": {"cause": "~size.h:2"}}]}})");
  EXPECT_EQ(check("heaplight/runs", "null", "{}")["result"]["runs"].size(), 1);
  for (const Json& message : inbox) EXPECT_NE(message.value("method", ""), "window/showMessage");

  save("size.h", "#include <string.h>\n#define SIZE 200\n");
  expect(R"({"method": "window/showMessage", "params": {"message": "~App.Leaks: 624 B · 4 objects · +93%"}})");
  expect_diagnostics("size.h", "[]");
}

TEST_F(EditorLoop, RemembersWhatIsWatchedAndRunsItOnlyForItsOwnFiles) {
  initialize(with_panel);
  watch_leaks();
  daemon->end_input();
  ASSERT_EQ(finish(), 0);

  start();
  initialize(with_panel);
  notify("initialized", "{}");
  save("unrelated.cpp", "int other;");
  check("heaplight/watched", "null", R"({"result": {"tests": [{"name": "App.Leaks"}]}})");
  check("heaplight/runs", "null", R"({"result": {"runs": []}})");
  save("heaplight.toml", "[[budget]]\nname = \"App.Leaks\"\nbytes = 100\n");
  const Json run = expect_rerun();
  EXPECT_EQ(run["run"], "1");
  EXPECT_EQ(run["overruns"][0]["measured"], 324);

  command("stopWatching", "", R"({"result": {"tests": []}})");
  daemon->end_input();
  ASSERT_EQ(finish(), 0);
  start();
  initialize(with_panel);
  check("heaplight/watched", "null", R"({"result": {"tests": []}})");
}

TEST_F(EditorLoop, LeavesNothingOfARunThatASaveSupersedes) {
  initialize(with_panel);
  command("watch", R"({"uri": "file://$DIR/app_test.cpp", "name": "App.Serves"})", "{}");
  const std::string text = expect(R"({"params": {"text": "~serving as", "run": "1"}})")["params"]["text"];
  const std::string path = expect(R"({"params": {"state": "running", "run": "1"}})")["params"]["path"];
  // A test that never ends holds up no other.
  command("watch", leaks, "{}");
  expect(R"({"params": {"title": "App.Leaks", "result": "passed"}})");

  notify("textDocument/didSave", document);
  expect(R"({"params": {"state": "cancelled", "run": "1"}})");
  EXPECT_NE(kill(std::stoi(text.substr(text.find("serving as") + 10)), 0), 0);
  EXPECT_FALSE(std::filesystem::exists(path));
  expect(R"({"params": {"state": "running", "title": "App.Serves", "is_rerun": true}})");
  expect_rerun();
  const Json runs = check("heaplight/runs", "null", "{}");
  EXPECT_EQ(runs["result"]["runs"].size(), 3) << runs;
}

TEST_F(EditorLoop, MarksExceededBudgetsAndWrongSettings) {
  folder.write("heaplight.toml", "\n[[test]]\nwarm_up = 3\n");
  initialize(with_panel);
  notify("initialized", "{}");
  expect_diagnostics("heaplight.toml", R"([{"severity": 1, "message": "~warm_up", "range": {"start": {"line": 2}}}])");
  save("heaplight.toml", "[[budget]]\nname = \"App.Leaks\"\nbytes = 100\n");
  expect_diagnostics("heaplight.toml", "[]");

  command("profileTest", leaks, R"({"result": {"overruns": [{"limit": "bytes"}]}})");
  expect_diagnostics("app_test.cpp", R"([{"code": "leak"}, {"code": "budget", "range": {"start": {"line": 6}},
      "relatedInformation": [{"location": {"uri": "file://$DIR/heaplight.toml", "range": {"start": {"line": 2}}}}]}])");
  inbox.clear();
  save("heaplight.toml", "[[budget]]\nname = \"App.Leaks\"\nbytes = 400\n");
  EXPECT_EQ(expect_diagnostics("app_test.cpp", "[{}]")["params"]["diagnostics"].size(), 1);
  expect(R"({"method": "heaplight/runUpdated", "params": {"overruns": []}})");
}

TEST_F(EditorLoop, ListsPicksAndRanksTestsForAPlainClient) {
  folder.write("app_test.cpp", source.substr(0, source.find("TEST(App, Aborts)")) +
                                   "#define MINE(name) TEST(App, name)\nMINE(Hidden) { kept = malloc(999); }\n");
  initialize(R"({"rootUri": "file://$DIR"})");
  check("heaplight/listTests", file,
        R"({"result": {"tests": [{"name": "App.Leaks"}, {"name": "App.Hidden", "line": 9}]}})");
  const Json actions = check("textDocument/codeAction", document, R"({"result": [{"command": "heaplight.pickTest"}]})");
  const auto pick = [&](const std::string& id, const Json& answer) {
    send(Json{{"id", id}, {"method", "workspace/executeCommand"}, {"params", actions["result"][0]}}.dump());
    send(Json{{"id", expect(R"({"method": "window/showMessageRequest"})")["id"]}, {"result", answer}}.dump());
  };
  pick("declined", nullptr);
  expect(R"({"id": "declined", "result": {"state": "cancelled"}})");
  pick("picked", {{"title", "App.Hidden"}});
  expect(R"({"id": "picked", "result": {"title": "App.Hidden", "totals": [{"total": 1023}]}})");

  command("profileAll", file, R"({"result": {"rows": [{"name": "App.Hidden"}, {"name": "App.Leaks"}]}})");
  expect(
      R"j({"method": "window/showMessage",
          "params": {"message": "~Largest: App.Hidden (1.0 kB), App.Leaks (324 B)"}})j");
  check("textDocument/codeLens", document, R"({"result": [{"command": {"title": "~324 B"}}]})");
}

TEST_F(EditorLoop, PassesLaunchFieldsAndCancelsARanking) {
  folder.write("app_test.cpp", source + "TEST(App, Reads) { kept = malloc(atoi(getenv(\"SIZE\"))); }\n");
  initialize();
  command("profileTest", R"({"uri": "file://$DIR/app_test.cpp", "line": 11, "environment": ["SIZE=42"]})",
          R"({"result": {"totals": [{"total": 66}]}})");
  command("profileTest", R"({"uri": "file://$DIR/app_test.cpp", "environment": ["SIZE"]})",
          R"({"error": {"message": "~NAME=VALUE"}})");
  send(R"({"id": "all", "method": "workspace/executeCommand", "params": {"command": "heaplight.profileAll",
           "arguments": [{"uri": "file://$DIR"}], "workDoneToken": "all"}})");
  expect(R"({"params": {"token": "all", "value": {"message": "~1 of 5"}}})");
  notify("window/workDoneProgress/cancel", R"({"token": "all"})");
  expect(R"({"id": "all", "error": {"code": -32800}})");
  expect(R"({"params": {"token": "all", "value": {"kind": "end"}}})");
}

TEST_F(EditorLoop, BuildsNothingInAnUntrustedWorkspace) {
  initialize(R"({"initializationOptions": {"is_trusted": false}})");
  const std::string refusal = R"({"error": {"message": "~not trusted"}})";
  for (const char* name : {"profileTest", "watch", "profileAll", "pickTest"}) command(name, leaks, refusal);
  check("heaplight/listTests", file, refusal);
  EXPECT_FALSE(std::filesystem::exists(folder / ".cache"));
}

}  // namespace
}  // namespace heaplight::test
