// The protocol between VSTest's console and its test host: JSON, each message after its length.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "protocol/error.h"
#include "protocol/limits.h"
#include "protocol/nesting.h"
#include "protocol/text.h"
#include "runners/dotnet/testing/platform.h"
#include "runners/json/fields.h"

namespace heaplight::runners::dotnet {
namespace {

using nlohmann::json;

/// The oldest in which a test case has fields, and not only a list of properties.
constexpr int vstest_version = 2;

const json& property_of(const json& test, std::string_view id) {
  for (const json& property : field(test, "Properties")) {
    if (text_field(field(property, "Key"), "Id") == id) return field(property, "Value");
  }
  return field(test, "");
}

bool is_explicit(const json& test) {
  for (const json& trait : property_of(test, "TestObject.Traits")) {
    if (text_field(trait, "Key") == "Explicit") return true;
  }
  return property_of(test, "XunitTestCaseExplicit") == true || property_of(test, "NUnit.Explicit") == true;
}

TestCase vstest_case(const json& test) {
  TestCase found{.label = text_field(test, "DisplayName"),
                 .file = text_field(test, "CodeFilePath"),
                 .line = std::max(number_field(test, "LineNumber"), 0),
                 .is_explicit = is_explicit(test),
                 .handle = test.dump()};
  const std::string name = text_field(test, "FullyQualifiedName");
  const bool is_of_nunit = text_field(test, "ExecutorUri").starts_with("executor://NUnit");
  if (is_of_nunit && name.ends_with('.' + found.label)) {
    found.fixture = name.substr(0, name.size() - found.label.size() - 1);
    return found;
  }
  const std::string plain = without_arguments(name);
  found.fixture = plain.substr(0, plain.rfind('.'));
  found.method = plain.substr(plain.rfind('.') + 1);
  return found;
}

CaseResult vstest_result(const json& result) {
  constexpr int passed = 1;
  constexpr int failed = 2;
  CaseResult read{.label = text_field(result, "DisplayName")};
  if (read.label.empty()) read.label = text_field(field(result, "TestCase"), "DisplayName");
  if (number_field(result, "Outcome") == passed) read.state = CaseResult::State::passed;
  if (number_field(result, "Outcome") == failed) read.state = CaseResult::State::failed;
  for (const json& message : field(result, "Messages")) read.output += text_field(message, "Text") + '\n';
  read.output += text_field(result, "ErrorMessage") + '\n' + text_field(result, "ErrorStackTrace");
  return read;
}

class VsTest final : public Platform {
 public:
  VsTest(const Connection& connection, VsTestSetup setup, PlatformListener listener)
      : connection_(connection), setup_(std::move(setup)), listener_(std::move(listener)) {}

  std::vector<TestCase> discover() override {
    send_whole(fmt::format(R"({{"MessageType":"ProtocolVersion","Payload":{}}})", vstest_version));
    receive();
    send("TestDiscovery.Initialize", setup_.adapters);
    send("TestDiscovery.Start", {{"AdapterSourceMap", {{"_none_", json::array({setup_.assembly.string()})}}},
                                 {"FrequencyOfDiscoveredTestsEvent", 1000},
                                 {"DiscoveredTestEventTimeout", "00:01:00"},
                                 {"RunSettings", setup_.run_settings}});
    std::vector<TestCase> cases;
    for (bool is_complete = false; !is_complete;) {
      const auto [type, payload] = receive();
      is_complete = type == "TestDiscovery.Completed";
      if (!is_complete && type != "TestDiscovery.TestFound") continue;
      for (const json& test : is_complete ? field(payload, "LastDiscoveredTests") : payload) {
        cases.push_back(vstest_case(test));
      }
    }
    return cases;
  }

  void run(std::span<const TestCase> cases) override {
    json tests = json::array();
    for (const TestCase& test : cases) tests.push_back(json::parse(test.handle));
    // Results wait until the end, since sending one would allocate while the next case runs.
    const json context{{"FrequencyOfRunStatsChangeEvent", 1'000'000}, {"RunStatsChangeEventTimeout", "1.00:00:00"}};
    send("TestExecution.Initialize", setup_.adapters);
    send("TestExecution.StartWithTests",
         {{"Tests", tests}, {"RunSettings", setup_.run_settings}, {"TestExecutionContext", context}});
    for (bool is_complete = false; !is_complete;) {
      const auto [type, payload] = receive();
      is_complete = type == "TestExecution.Completed";
      for (const json& result : field(is_complete ? field(payload, "LastRunTests") : payload, "NewTestResults")) {
        listener_.on_result(vstest_result(result));
      }
    }
  }

  void end() override { send("TestSession.Terminate", nullptr); }

 private:
  static constexpr unsigned more_follows = 0x80;

  /// The host finds the fields by their order.
  void send(const char* type, const json& payload) const {
    send_whole(fmt::format(R"({{"Version":{},"MessageType":"{}","Payload":{}}})", vstest_version, type,
                           payload.dump(-1, ' ', false, json::error_handler_t::replace)));
  }

  void send_whole(const std::string& body) const {
    std::string bytes;
    std::size_t size = body.size();
    for (; size >= more_follows; size >>= 7) bytes += static_cast<char>(size | more_follows);
    connection_.send(bytes + static_cast<char>(size) + body);
  }

  std::string take(std::size_t size) {
    while (unread_.size() < size) unread_ += connection_.receive();
    std::string bytes = unread_.substr(0, size);
    unread_.erase(0, size);
    return bytes;
  }

  /// Its type and payload.
  std::pair<std::string, json> receive() {
    constexpr int size_bits = 32;
    std::size_t size = 0;
    for (unsigned byte = more_follows, shift = 0; byte >= more_follows && shift < size_bits; shift += 7) {
      byte = static_cast<unsigned char>(take(1).front());
      size |= std::size_t{byte & ~more_follows} << shift;
    }
    if (size > limits::agent_message_bytes) {
      throw UserError(fmt::format("The test host sent a message of over {} MiB.", limits::agent_message_bytes >> 20),
                      "Have the test print less, or give it smaller arguments.");
    }
    const json message = json::parse(json_unless_too_deep(valid_utf8(take(size))), nullptr, false);
    const std::string type = text_field(message, "MessageType");
    const json& payload = field(message, "Payload");
    constexpr int error_level = 2;
    if (type == "TestSession.Message" && number_field(payload, "MessageLevel") == error_level) {
      listener_.on_error(text_field(payload, "Message"));
    }
    const std::string abort = text_field(field(field(payload, "TestRunCompleteArgs"), "Error"), "Message");
    if (!abort.empty()) listener_.on_error(abort);
    return {type, payload};
  }

  const Connection& connection_;
  VsTestSetup setup_;
  PlatformListener listener_;
  std::string unread_;
};

}  // namespace

std::unique_ptr<Platform> speak_vstest(const Connection& connection, VsTestSetup setup, PlatformListener listener) {
  return std::make_unique<VsTest>(connection, std::move(setup), std::move(listener));
}

}  // namespace heaplight::runners::dotnet
