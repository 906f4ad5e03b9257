// The real `heaplight` watches a real Go service.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "daemon/workspace/imports/download.h"
#include "tests/daemon/formats/loopback_server.h"
#include "tests/daemon/rpc_client.h"
#include "tests/support/tools.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr std::int64_t leak_bytes = std::int64_t{100} * 4096;

class GoService : public RpcClient {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("go");
    // With the user's own build cache, since a new one costs half a minute.
    service_ = std::make_unique<Session>(home_, "unset XDG_CACHE_HOME; go build -o leaky '" HEAPLIGHT_SOURCE_DIR
                                                "/tests/daemon/monitor/programs/leaky.go' && exec ./leaky 127.0.0.1:0");
    address = service_->read_through("\n");
    address.pop_back();
  }

  void get(const std::string& path) const {
    workspace::fetch("http://" + address + path, [] { return false; }, std::chrono::minutes(1));
  }

  void restart() {
    EXPECT_THAT(error_of([&] { get("/restart"); }), HasSubstr("Cannot fetch"));
    service_->read_through("\n");
  }

  /// Returns the time of the poll.
  double collect() {
    check("heaplight/control", R"({"run": "1", "control": "collect"})", R"({"result": {}})");
    for (++collections_;;) {
      const Json marks = check("heaplight/timeline", R"({"run": "1"})", R"({"result": {}})")["result"]["marks"];
      if (marks.size() == collections_) return marks.back()["time_ms"];
      expect(R"({"method": "heaplight/runUpdated"})");
    }
  }

  /// The row of the function that leaks.
  Json leak_in(Json query) {
    query["filter"] = "main.leak";
    const Json params{{"run", "1"}, {"query", query}};
    return check("heaplight/methods", params.dump(), R"({"result": {}})")["result"]["rows"][0];
  }

  std::string address;

 private:
  Scratch home_;
  std::unique_ptr<Session> service_;
  std::size_t collections_ = 0;
};

TEST_F(GoService, ShowsWhatGrewBetweenAnyTwoPollsAndSurvivesARestart) {
  initialize();
  command("monitor", fmt::format(R"({{"url": "{}", "interval_ms": 3600000}})", address),
          R"({"result": {"run": "1", "state": "running", "totals": [{"name": "inuse_space"}]}})");
  get("/leak");
  const double first_ms = collect();
  get("/leak");
  get("/leak");
  const double second_ms = collect();
  restart();
  get("/leak");
  collect();

  Json query{{"baseline", "range_start"}, {"from_ms", first_ms}, {"to_ms", second_ms}};
  Json row = leak_in(query);
  EXPECT_EQ(row["self"], 3 * leak_bytes);
  EXPECT_EQ(row["self_change"], 2 * leak_bytes);
  EXPECT_EQ(row["source"]["line"], 20);
  query = {{"baseline", "range_start"}};
  EXPECT_EQ(leak_in(query)["self_change"], leak_bytes);
  query["metric"] = "alloc_space";
  EXPECT_EQ(leak_in(query)["self_change"], 4 * leak_bytes);

  check("heaplight/stop", R"({"run": "1"})", R"({"result": {}})");
  const Json ended = expect(R"({"params": {"run": "1", "state": "finished"}})")["params"];
  EXPECT_THAT(ended["notes"].dump(), HasSubstr("The service restarted"));
  const Finished report = run_script(
      folder, fmt::format("heaplight report '{}' --view methods --json --baseline range_start --from {} --to {}",
                          ended["path"].get<std::string>(), first_ms, second_ms));
  row = Json::parse(report.output)["rows"][0];
  EXPECT_EQ(row["name"], "main.leak");
  EXPECT_EQ(row["self_change"], 2 * leak_bytes);
}

TEST_F(GoService, HasItsTrendInATerminalAndAtCtrlCTheLineThatGrew) {
  const Scratch here;
  Session terminal(here,
                   fmt::format("NO_COLOR=1 HOME=. exec heaplight monitor --interval 100ms -o watched.run "
                               "'http://me:hunter2@{}/debug/pprof/?gc=1&token=hunter2'",
                               address),
                   Session::Line::terminal);
  std::string output = terminal.read_through("Allocating");
  for (int i = 0; i < 10; ++i) get("/leak");
  while (!testing::Matches(ContainsRegex(R"(\+[4-9]\.[0-9]+ MB +[0-9,]+ )"))(output))
    output += terminal.read_through("/s");
  terminal.type("\x03");
  output += terminal.read_rest();
  EXPECT_EQ(terminal.wait(), 0);
  EXPECT_THAT(output, ContainsRegex("Lines that changed in bytes in use[^+]*\\+[^\n]*leaky.go:20 +main.leak"));
  EXPECT_THAT(output + here.read("watched.run"), Not(HasSubstr("hunter2")));
  EXPECT_EQ(run_script(here, "ls").output, "watched.run\n");
  EXPECT_EQ(Json::parse(run_script(here, "heaplight report watched.run --json").output)["run"]["state"], "finished");
}

TEST_F(RpcClient, MakesNoRunOfAServiceThatIsNotThere) {
  const LoopbackServer closed(nullptr);
  initialize();
  command("monitor", fmt::format(R"({{"url": "{}"}})", closed.address()),
          R"({"error": {"message": "~the connection failed"}})");
  check("heaplight/runs", "{}", R"({"result": {"runs": []}})");
  const Finished finished = run_script(folder, "heaplight monitor -o none.run " + closed.address());
  EXPECT_EQ(finished.status, 2);
  EXPECT_FALSE(std::filesystem::exists(folder / "none.run"));
}

}  // namespace
}  // namespace heaplight::test
