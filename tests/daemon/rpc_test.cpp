// Transcripts between a client and the real daemon.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/daemon/detailed_run.h"
#include "tests/daemon/rpc_client.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using messages::with_framing;
using testing::HasSubstr;

class Rpc : public RpcClient {};

TEST_F(Rpc, FollowsTheLifecycle) {
  check("heaplight/runs", "null", R"({"error": {"code": -32002}})");
  check("initialize", R"({"capabilities": []})",
        R"({"result": {"capabilities": {"executeCommandProvider": {"commands": ["~heaplight."]}}}})");
  check("initialize", "{}", R"({"error": {"code": -32600}})");
  check("shutdown", "null", R"({"result": null})");
  check("heaplight/runs", "null", R"({"error": {"code": -32600}})");
  notify("exit", "null");
  EXPECT_EQ(finish(), 0);
}

TEST_F(Rpc, ExitsWithOneWithoutShutdown) {
  notify("exit", "null");
  EXPECT_EQ(finish(), 1);
}

TEST_F(Rpc, ExplainsEachMalformedMessageAndKeepsServing) {
  initialize();
  const auto check_bytes = [&](const std::string& bytes, int code, const std::string& cause) {
    daemon->type(bytes);
    const Json error = expect(R"({"error": {}})")["error"];
    EXPECT_EQ(error["code"], code) << cause;
    EXPECT_THAT(error["message"].get<std::string>(), HasSubstr(cause));
    EXPECT_NE(error["data"]["next_step"], "");
    check("heaplight/runs", "null", R"({"result": {"runs": []}})");
  };
  check_bytes("Content-Length: many\r\n\r\n{}", -32700, "not a number");
  check_bytes("Content-Length: 9999999999\r\n\r\n{}", -32700, "over the limit");
  check_bytes(R"({"id": 1})", -32700, "where a header should be");
  check_bytes(with_framing("{nope"), -32700, "not JSON from byte 3");
  check_bytes(with_framing("1e999"), -32700, "too large");
  check_bytes(with_framing(std::string(1'000'000, '[')), -32700, "nested");
  check_bytes(with_framing('[' + std::string(2'000'000, ',')), -32700, "more than 2000000 values");
  check_bytes(with_framing("[]"), -32600, "not a JSON object");
  check_bytes(with_framing(R"({"jsonrpc": "2.0", "id": {}, "method": "a"})"), -32600, "`id`");
  check_bytes(with_framing(R"({"jsonrpc": "2.0", "id": 1, "method": 5})"), -32600, "`method`");
  check_bytes(with_framing(R"({"id": 2, "method": "heaplight/runs"})"), -32600, "`jsonrpc`");

  check("heaplight/nope", "{}", R"({"error": {"code": -32601, "message": "~`heaplight/nope`"}})");
  check("heaplight/flame", R"({"run": "1", "query": {"metric": 5}})",
        R"({"error": {"code": -32602, "message": "~`params.query.metric` is 5"}})");
  check("workspace/executeCommand", R"({"command": "heaplight.profileTest", "arguments": []})",
        R"({"error": {"message": "~`params.arguments[0]` is missing"}})");
  notify("textDocument/didOpen", "{}");
  expect(R"({"method": "window/logMessage", "params": {"message": "~`params.textDocument` is missing"}})");
  notify("$/unknown", "{}");
  send(R"({"id": 77, "result": null})");
  daemon->type("Content-Length: 50\r\n\r\n{");
  daemon->end_input();
  expect(R"({"error": {"message": "~ended within a message"}})");
  EXPECT_EQ(finish(), 0);
  EXPECT_THAT(inbox, testing::IsEmpty());
}

TEST_F(Rpc, AnswersEveryRequestOfAFileOrPipeBeforeItExits) {
  folder.write(
      "requests",
      with_framing(R"({"jsonrpc": "2.0", "id": 1, "method": "initialize"})") +
          with_framing(
              parse(
                  R"({"jsonrpc": "2.0", "id": 2, "method": "heaplight/tests", "params": {"uri": "file://$DIR/app_test.cpp"}})")
                  .dump()));
  EXPECT_THAT(run_script(folder, "heaplight serve --stdio < requests > replies && cat replies").output,
              HasSubstr("App.Floods"));
  EXPECT_THAT(run_script(folder, "cat requests | heaplight serve --stdio | cat").output, HasSubstr("App.Floods"));
}

TEST_F(Rpc, PutsALensOnEachTestOfUnsavedText) {
  folder.write("c++ é/a.cpp", "TEST(On, Disk) {}");
  initialize("{}");
  const std::string document = R"({"textDocument": {"uri": "file://$DIR/c++%20%C3%A9/a.cpp"}})";
  notify("textDocument/didOpen", R"({"textDocument": {"uri": "file://localhost$DIR/c%2B%2b é/a.cpp", "text": ""}})");
  check("textDocument/codeLens", document, R"({"result": []})");
  notify(
      "textDocument/didChange",
      R"({"textDocument": {"uri": "file://$DIR/c++%20%C3%A9/a.cpp"}, "contentChanges": [{"text": "\r\nTEST(Not, Saved) {"}]})");
  check("textDocument/codeLens", document, R"({"result": [{"range": {"start": {"line": 1}}, "command": {
      "title": "Run with Memory Profiler", "command": "heaplight.profileTest", "arguments": [{"name": "Not.Saved", "line": 2}]}}]})");
  notify("textDocument/didClose", document);
  check("textDocument/codeLens", document, R"({"result": [{"command": {"arguments": [{"name": "On.Disk"}]}}]})");
  check("heaplight/tests", R"({"uri": "untitled:Untitled-1"})", R"({"result": {"tests": []}})");
  EXPECT_FALSE(std::filesystem::exists(folder / ".cache"));
}

TEST_F(Rpc, AnswersALensBeforeTheSearchesForTestsThatCameFirst) {
  constexpr int searches = 100;
  std::string code;
  for (int line = 0; line < 4000; ++line) code += "void declared(int first, int second);\n";
  folder.write("long_test.cpp", code + "TEST(Long, File) {}");
  initialize("{}");
  for (int id = 0; id < searches; ++id) {
    send(fmt::format(R"({{"id": {}, "method": "heaplight/tests", "params": {{"uri": "file://$DIR/long_test.cpp"}}}})",
                     id));
  }
  check("textDocument/codeLens", R"({"textDocument": {"uri": "file://$DIR/app_test.cpp"}})", R"({"result": [{}]})");
  EXPECT_LT(inbox.size(), searches * 3 / 4);
  expect(fmt::format(R"({{"id": {}, "result": {{"tests": [{{"name": "Long.File"}}]}}}})", searches - 1));
}

TEST_F(Rpc, ServesEveryViewOfAStoredRun) {
  initialize();
  check("heaplight/open", R"({"path": "$DIR/app_test.cpp"})",
        R"({"error": {"code": -32803, "message": "~not a Heaplight run file"}})");
  check("heaplight/open", R"({"path": ")" HEAPLIGHT_SOURCE_DIR R"(/tests/protocol/data/version_1.run"})",
        R"({"result": {"run": "1", "state": "finished", "result": "passed", "build": {"target": "parser_test"}}})");
  check("heaplight/summary", R"({"run": "1"})",
        R"({"result": {"in_use_lines": [{"source": {"line": 20}, "total": 96}]}})");
  check("heaplight/flame", R"({"run": "1"})", R"({"result": {"nodes": [{"name": "all", "total_objects": 13}]}})");
  check("heaplight/tree", R"({"run": "1"})", R"({"result": {"row_count": 3}})");
  check("heaplight/methods", R"({"run": "1"})",
        R"({"result": {"rows": [{"label": "std::vector<…>::push_back", "is_user": false}]}})");
  check("heaplight/callers", R"({"run": "1", "function": "parse"})", R"({"result": {"rows": [{}, {"name": "main"}]}})");
  check("heaplight/callees", R"({"run": "1", "function": "parse"})",
        R"({"result": {"rows": [{"total": 4096}, {"total": 4000}]}})");
  check("heaplight/flame", R"({"run": "2"})", R"({"error": {"code": -32803, "message": "~no run `2`"}})");

  for (int id = 1; id <= 200; ++id) {
    send(fmt::format(R"({{"id": {}, "method": "heaplight/flame", "params": {{"run": "1"}}}})", id));
    notify("$/cancelRequest", fmt::format(R"({{"id": {}}})", id));
    const Json reply = expect(fmt::format(R"({{"id": {}}})", id));
    EXPECT_TRUE(reply.contains("result") || reply["error"]["code"] == -32800) << reply;
  }
}

TEST_F(Rpc, GivesAPlainClientProgressOutputAndTheResult) {
  REQUIRE_TOOL("cmake");
  initialize(R"({"capabilities": {"window": {"workDoneProgress": true}}})");
  const Json lenses = check("textDocument/codeLens", R"({"textDocument": {"uri": "file://$DIR/app_test.cpp"}})", "{}");
  send(Json{{"id", "lens"}, {"method", "workspace/executeCommand"}, {"params", lenses["result"][0]["command"]}}.dump());
  send(Json{{"id", expect(R"({"method": "window/workDoneProgress/create"})")["id"]}, {"result", nullptr}}.dump());
  expect(R"({"id": "lens", "result": {"result": "passed", "totals": [{}, {}, {"total": 300}]}})");
  expect(R"({"method": "$/progress", "params": {"value": {"kind": "begin", "title": "Profiling App.Leaks"}}})");
  expect(R"({"method": "$/progress", "params": {"value": {"kind": "end"}}})");
  expect(R"({"method": "window/logMessage", "params": {"message": "~[       OK ] App.Leaks"}})");
  const std::string shown = expect(R"({"method": "window/showMessage", "params": {"type": 3}})")["params"]["message"];
  EXPECT_THAT(shown, HasSubstr("objects. Still in use: 300 B, 3 objects. Top line: app_test.cpp:7 in"));
  EXPECT_TRUE(std::filesystem::exists(shown.substr(shown.find("Run file: ") + 10)));

  profile("unknown", R"({"name": "App.Nope"})");
  expect(R"({"method": "window/showMessage", "params": {"type": 1, "message": "~App.Nope"}})");
  for (const Json& message : inbox) EXPECT_FALSE(message.value("method", "").starts_with("heaplight/"));
}

TEST_F(Rpc, ReportsARunWithNoProfileAndRunsTheNext) {
  REQUIRE_TOOL("cmake");
  std::filesystem::create_directory_symlink(".", folder / "link");
  initialize(R"({"initializationOptions": {"panel": true}, "rootUri": "file://$DIR/link"})");
  profile("missing", R"({"uri": "file://$DIR/nope.cpp"})");
  expect(R"({"id": "missing", "result": {"state": "error", "error": {"cause": "~There is no file"}}})");
  check("heaplight/flame", R"({"run": "1"})", R"({"error": {"message": "~without a profile"}})");

  const std::string source = folder.read("app_test.cpp");
  folder.write("app_test.cpp", source + "int broken = ;\n");
  profile("broken", R"({"line": 7})");
  expect(
      R"({"id": "broken", "result": {"state": "error", "title": "App.Leaks", "error": {"cause": "~does not build"}}})");
  expect(R"({"method": "heaplight/output", "params": {"run": "2", "text": "~int broken = ;"}})");

  folder.write("app_test.cpp", source);
  notify("textDocument/didOpen",
         R"({"textDocument": {"uri": "file://$DIR/app_test.cpp", "text": "TEST(App, Leaks) {}"}})");
  profile("mended", R"({"uri": "file://$DIR/link/app_test.cpp", "line": 1})");
  expect(R"({"id": "mended", "result": {"result": "passed", "notes": [{"cause": "~unsaved changes"}]}})");
  check("heaplight/summary", R"({"run": "3"})",
        R"({"result": {"top_lines": [{"source": {"file": "$DIR/link/app_test.cpp", "line": 7}}]}})");
  for (const Json& message : inbox) EXPECT_NE(message.value("method", ""), "window/showMessage");
}

TEST_F(Rpc, ShowsALiveRunAndKeepsItsProfileHoweverItIsStopped) {
  REQUIRE_TOOL("cmake");
  initialize();
  const auto check_stopped = [&](const std::string& id, int process) {
    expect(R"({"result": {"state": "finished", "result": "stopped"}, "id": ")" + id + "\"}");
    EXPECT_NE(kill(process, 0), 0) << id;
  };
  int process = serve("stop", "1");
  const std::string its_line = R"({"result": {"top_lines": [{"total": 64, "source": {"line": 9}}]}})";
  check("heaplight/summary", R"({"run": "1"})", its_line);
  check("heaplight/stop", R"({"run": "1"})", R"({"result": {"run": "1"}})");
  check_stopped("stop", process);
  check("heaplight/summary", R"({"run": "1"})", its_line);

  process = serve("request", "2");
  notify("$/cancelRequest", R"({"id": "request"})");
  check_stopped("request", process);

  process = serve("progress", "3");
  notify("window/workDoneProgress/cancel", R"({"token": "progress"})");
  check_stopped("progress", process);

  process = serve("end of input", "4");
  daemon->end_input();
  EXPECT_EQ(finish(), 0);
  check_stopped("end of input", process);
}

TEST_F(Rpc, AnswersEveryViewOfAStoredRun) {
  auto records = detailed_records_of("main@1;load@5 64 4 | type=Node ms=1\nmain@2 8 | thread=2 ms=2");
  add_gauge(records, "live_bytes", {0, 64});
  write_run(folder / "b.run", records);
  initialize();
  check(
      "heaplight/open", R"({"path": "$DIR/b.run"})",
      R"({"result": {"knows": {"types": true, "time_ranges": true, "machine_code": false}, "threads": [{"id": 1}]}})");
  const auto check_view = [&](const std::string& view, const std::string& result) {
    check("heaplight/" + view, R"({"run": "1", "query": {"thread": 1}})", R"({"result": )" + result + "}");
  };
  check_view("functions", R"({"rows": [{"kind": "process", "total": 64}, {"kind": "module"}]})");
  check_view("lines", R"({"rows": [{"source": {"line": 5}}]})");
  check_view("types", R"({"rows": [{"name": "Node", "alloc_objects": 4}], "row_count": 1})");
  check_view("sizes", R"({"rows": [{"max_bytes": 16, "objects": 4}]})");
  check_view("timeline", R"({"series": [{"name": "live_bytes", "values": [0, 64]}]})");
  check_view("graph", R"({"dot": "~n2 -> n1"})");
  check_view("peek", R"({"rows": [{"name": "load", "callers": [{"name": "main"}]}]})");
  check_view("source", R"({"rows": [{"name": "load", "problem": {"cause": "~no source file"}}]})");
  check("heaplight/disasm", R"({"run": "1"})", R"({"error": {"code": -32803}})");
  check("heaplight/control", R"({"run": "1", "control": "stop"})", R"({"error": {"message": "~is not running"}})");
}

TEST_F(Rpc, StartsPausedOrSampledAndTakesControls) {
  REQUIRE_TOOL("cmake");
  initialize();
  profile("paused", R"({"name": "App.Serves", "start_paused": true})");
  expect(R"({"params": {"text": "~serving as"}})");
  check("heaplight/runs", "null", R"({"result": {"runs": [{"controls": ["start"]}]}})");
  check("heaplight/control", R"({"run": "1", "control": "collect"})", R"({"error": {"message": "~no control"}})");
  check("heaplight/control", R"({"run": "1", "control": "start"})", R"({"result": {"controls": ["stop"]}})");
  check("heaplight/stop", R"({"run": "1"})", "{}");
  expect(R"({"id": "paused", "result": {"totals": [{"total": 0}]}})");
  check("heaplight/timeline", R"({"run": "1"})", R"({"result": {"marks": [{"control": "stop"}]}})");

  profile("sampled", R"({"name": "App.Leaks", "sample_bytes": 2})");
  expect(R"({"id": "sampled", "result": {"sample_bytes": 2}})");
  check("heaplight/summary", R"({"run": "2"})", R"({"result": {"top_lines": [{"code": "~kept = malloc"}]}})");
}

TEST_F(Rpc, LeavesNoChildAfterSigtermAndBoundsOutputThatNobodyReads) {
  REQUIRE_TOOL("cmake");
  initialize();
  const int process = serve("server", "1");
  profile("flood", R"({"name": "App.Floods"})");
  // Meanwhile this client reads nothing.
  run_script(folder, "until heaplight report .cache/heaplight/runs/*Floods* | grep -q passed; do sleep 0.1; done");
  expect(R"({"method": "heaplight/output", "params": {"text": "~bytes of output left out"}})");
  expect(R"({"id": "flood", "result": {"result": "passed"}})");
  daemon->signal(SIGTERM);
  EXPECT_EQ(finish(), 0);
  EXPECT_NE(kill(process, 0), 0);
}

TEST_F(Rpc, AsksWhichBuildToUse) {
  REQUIRE_TOOL("cmake");
  ASSERT_EQ(run_script(folder, "for build in one two; do cmake -B $build -DCMAKE_BUILD_TYPE=Debug; done").status, 0);
  initialize();
  const auto ask = [&](const std::string& id) {
    profile(id, R"({"line": 7})");
    return expect(R"({"method": "window/showMessageRequest", "params": {"actions": [{}, {}]}})")["id"];
  };
  send(Json{{"id", ask("dismissed")}, {"result", nullptr}}.dump());
  expect(R"({"id": "dismissed", "result": {"state": "cancelled"}})");
  ask("stopped");
  notify("$/cancelRequest", R"({"id": "stopped"})");
  expect(R"({"id": "stopped", "result": {"state": "cancelled"}})");
  send(Json{{"id", ask("unable")}, {"error", {{"code", -32601}}}}.dump());
  expect(R"({"method": "window/showMessage", "params": {"message": "~--build ANSWER"}})");
  send(Json{{"id", ask("answered")}, {"result", {{"title", "two"}}}}.dump());
  expect(R"({"id": "answered", "result": {"build": {"folder": "$DIR/two"}}})");
}

}  // namespace
}  // namespace heaplight::test
