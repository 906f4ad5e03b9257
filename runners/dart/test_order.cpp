#include "runners/dart/test_order.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>

#include "protocol/text.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::dart {

TestOrder::TestOrder(const TestRequest& request)
    : request_(request), report_(memfd_create("heaplight-test-report", MFD_CLOEXEC)) {
  if (!report_) throw std::system_error(errno, std::generic_category(), "Cannot make a file for the test's report");
}

std::string TestOrder::report_path() const { return fmt::format("/proc/{}/fd/{}", getpid(), report_.get()); }

std::vector<std::string> TestOrder::arguments(bool runs) const {
  nlohmann::json order{{"report", report_path()}, {"line", request_.line}, {"warmsUp", request_.launch.warm_up}};
  if (runs) order["name"] = valid_utf8(request_.name);
  // In ASCII, which no locale can garble.
  std::vector<std::string> words{order.dump(-1, ' ', true)};
  words.insert(words.end(), request_.launch.arguments.begin(), request_.launch.arguments.end());
  return words;
}

std::optional<TestReport> TestOrder::report() const {
  try {
    const auto json = nlohmann::json::parse(read_text(report_path()).value_or(""));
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
