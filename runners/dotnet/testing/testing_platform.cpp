// The server mode of Microsoft.Testing.Platform: JSON-RPC, framed as LSP is.
#include <fmt/format.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <utility>
#include <variant>

#include "protocol/framing.h"
#include "protocol/nesting.h"
#include "runners/dotnet/testing/platform.h"
#include "runners/json/fields.h"

namespace heaplight::runners::dotnet {
namespace {

using nlohmann::json;

TestCase case_of_node(const json& node) {
  TestCase found{.fixture = text_field(node, "location.type"),
                 .method = without_arguments(text_field(node, "location.method")),
                 .label = text_field(node, "display-name"),
                 .file = text_field(node, "location.file"),
                 .line = std::max(number_field(node, "location.line-start"), 0)};
  found.handle = json{{"uid", field(node, "uid")}, {"display-name", found.label}}.dump();
  for (const json& trait : field(node, "traits")) found.is_explicit |= trait.contains("Explicit");
  // NUnit's label starts with the fixture if that has arguments, and its id is its whole name.
  if (const std::size_t end = found.label.find(")." + found.method); end != std::string::npos)
    found.label.erase(0, end + 2);
  if (const std::string id = text_field(node, "uid"); id.ends_with('.' + found.label)) {
    found.fixture = id.substr(0, id.size() - found.label.size() - 1);
  }
  return found;
}

std::optional<CaseResult> result_of_node(const json& node) {
  const std::string state = text_field(node, "execution-state");
  if (state.empty() || state == "discovered" || state == "in-progress") return std::nullopt;
  CaseResult result{.state = CaseResult::State::failed, .label = text_field(node, "display-name")};
  if (state == "passed") result.state = CaseResult::State::passed;
  if (state == "skipped") result.state = CaseResult::State::skipped;
  for (const char* key : {"standardOutput", "standardError", "error.message", "error.stacktrace"}) {
    result.output += text_field(node, key) + '\n';
  }
  return result;
}

class TestingPlatform final : public Platform {
 public:
  TestingPlatform(const Connection& connection, PlatformListener listener)
      : connection_(connection), listener_(std::move(listener)) {}

  std::vector<TestCase> discover() override {
    ask("initialize",
        {{"processId", getpid()},
         {"clientInfo", {{"name", "Heaplight"}, {"version", "1.0.0"}}},
         {"capabilities", {{"testing", {{"debuggerProvider", false}}}}}},
        [](const json& /*node*/) {});
    std::vector<TestCase> cases;
    ask("testing/discoverTests", {{"runId", next_run_id()}}, [&](const json& node) {
      if (text_field(node, "node-type") == "action") cases.push_back(case_of_node(node));
    });
    return cases;
  }

  void run(std::span<const TestCase> cases) override {
    json tests = json::array();
    for (const TestCase& test : cases) tests.push_back(json::parse(test.handle));
    ask("testing/runTests", {{"runId", next_run_id()}, {"tests", tests}}, [&](const json& node) {
      if (std::optional<CaseResult> result = result_of_node(node)) listener_.on_result(std::move(*result));
    });
  }

  void end() override { send({{"method", "exit"}, {"params", json::object()}}); }

 private:
  [[nodiscard]] std::string next_run_id() const { return fmt::format("00000000-0000-0000-0000-{:012}", last_id_ + 1); }

  void send(json message) const {
    message["jsonrpc"] = "2.0";
    connection_.send(messages::with_framing(message.dump()));
  }

  json receive() {
    while (true) {
      const std::optional<messages::Unframer::Item> item = unframer_.next();
      if (!item) {
        unframer_.feed(connection_.receive());
      } else if (const auto* body = std::get_if<std::string>(&*item)) {
        return json::parse(json_unless_too_deep(*body), nullptr, false);
      }
    }
  }

  /// Returns once the request is answered.
  void ask(const char* method, const json& params, const std::function<void(const json&)>& on_node) {
    send({{"id", ++last_id_}, {"method", method}, {"params", params}});
    while (true) {
      const json message = receive();
      const json& news = field(message, "params");
      for (const json& change : field(news, "changes")) on_node(field(change, "node"));
      const std::string level = text_field(news, "level");
      if (level == "Error" || level == "Critical") listener_.on_error(text_field(news, "message"));
      if (message.contains("error")) listener_.on_error(text_field(field(message, "error"), "message"));
      if (!message.contains("method") && number_field(message, "id") == last_id_) return;
    }
  }

  const Connection& connection_;
  PlatformListener listener_;
  messages::Unframer unframer_;
  int last_id_ = 0;
};

}  // namespace

std::unique_ptr<Platform> speak_testing_platform(const Connection& connection, PlatformListener listener) {
  return std::make_unique<TestingPlatform>(connection, std::move(listener));
}

}  // namespace heaplight::runners::dotnet
