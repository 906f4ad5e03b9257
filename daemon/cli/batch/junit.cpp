#include "daemon/cli/batch/junit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "daemon/cli/batch/results.h"
#include "protocol/text.h"

namespace heaplight::cli {
namespace {

using workspace::TestResult;

/// For an attribute as well as for text. What XML cannot hold even as a reference becomes U+FFFD.
std::string escaped(std::string_view bytes) {
  constexpr std::string_view replacement = "\uFFFD";
  std::string text = valid_utf8(bytes);
  for (const std::string_view no_character : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = text.find(no_character, at)) != std::string::npos;) {
      text.replace(at, no_character.size(), replacement);
    }
  }
  std::string xml;
  for (const char letter : text) {
    if (std::string_view("<>&\"\t\n\r").find(letter) != std::string_view::npos) {
      xml += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      xml += static_cast<unsigned char>(letter) < 0x20 ? replacement : std::string_view(&letter, 1);
    }
  }
  return xml;
}

double seconds_of(const TestResult& result) { return result.row.duration_ms.value_or(0) / 1000; }

std::string_view element_for(const TestResult& result) {
  constexpr std::string_view by_status[] = {"", "skipped", "failure", "failure", "error", "error"};
  return by_status[static_cast<std::size_t>(status_of(result))];
}

std::string test_case(const TestResult& result) {
  const messages::RankedTest& test = result.row;
  std::string xml =
      fmt::format("    <testcase name=\"{0}\" classname=\"{1}\" file=\"{1}\" line=\"{2}\" time=\"{3:.3f}\">\n",
                  escaped(test.name), escaped(shown_path(test.file)), test.line, seconds_of(result));
  if (!test.totals.empty()) {
    xml += "      <properties>\n";
    for (const messages::MetricTotal& total : test.totals) {
      xml += fmt::format("        <property name=\"{}\" value=\"{}\"/>\n", escaped(total.name), total.total);
    }
    xml += "      </properties>\n";
  }
  if (const std::string_view element = element_for(result); !element.empty()) {
    const std::string body =
        test.error ? test.error->next_step : fmt::format("{}", fmt::join(findings_of(result), "\n"));
    xml += fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", element, escaped(headline_of(result)), escaped(body));
  }
  if (!result.output.empty()) xml += fmt::format("      <system-out>{}</system-out>\n", escaped(result.output));
  return xml + "    </testcase>\n";
}

}  // namespace

std::string junit_xml(const std::vector<TestResult>& results) {
  const auto count = [&](std::string_view element) { return std::ranges::count(results, element, element_for); };
  double seconds = 0;
  std::string cases;
  for (const TestResult& result : results) {
    seconds += seconds_of(result);
    cases += test_case(result);
  }
  const std::string attributes = fmt::format(R"(name="heaplight" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                             results.size(), count("failure"), count("error"), seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites {0}>\n"
      "  <testsuite {0} skipped=\"{1}\">\n"
      "{2}"
      "  </testsuite>\n"
      "</testsuites>\n",
      attributes, count("skipped"), cases);
}

}  // namespace heaplight::cli
