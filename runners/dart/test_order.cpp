#include "runners/dart/test_order.h"

#include <nlohmann/json.hpp>

#include "protocol/text.h"

namespace heaplight::runners::dart {

std::vector<std::string> TestOrder::arguments(bool runs) const {
  nlohmann::json order{{"report", report_.path()}, {"line", request_.line}, {"warmsUp", request_.launch.warm_up}};
  if (runs) order["name"] = valid_utf8(request_.name);
  // In ASCII, which no locale can garble.
  std::vector<std::string> words{order.dump(-1, ' ', true)};
  words.insert(words.end(), request_.launch.arguments.begin(), request_.launch.arguments.end());
  return words;
}

std::optional<TestReport> TestOrder::report() const {
  try {
    const auto json = nlohmann::json::parse(report_.read());
    TestReport report{.takes_arguments = json.at("takesArguments"), .verdict = json.value("verdict", "")};
    for (const nlohmann::json& test : json.at("tests")) {
      report.tests.push_back({test.at("name"), request_.file, test.at("line")});
    }
    return report;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace heaplight::runners::dart
