#include "runners/native/gtest/report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "protocol/nesting.h"

namespace heaplight::runners::native::gtest {
namespace {

using nlohmann::json;

// GoogleTest writes bytes, not Unicode: those above 127 as they are or as \u00XX, depending on whether
// `char` is signed. Escaping them all makes the text valid, and `bytes_of` undoes both.
std::string escape_high_bytes(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x80) {
      escaped += letter;
    } else {
      escaped += fmt::format("\\u{:04x}", byte);
    }
  }
  return escaped;
}

std::string bytes_of(const json& object, const char* key) {
  const std::string utf8 = object.value(key, "");
  std::string bytes;
  for (std::size_t index = 0; index < utf8.size(); ++index) {
    const auto lead = static_cast<unsigned char>(utf8[index]);
    bytes += static_cast<char>(lead < 0x80 ? lead : (lead << 6) | (utf8[++index] & 0x3f));
  }
  return bytes;
}

/// Instances are named `[Prefix/]Suite.Name/Value` and `[Prefix/]Suite/Type.Name`.
std::string source_name(std::string suite, std::string name, const json& test) {
  if (test.contains("type_param")) {
    suite = suite.substr(0, suite.rfind('/'));
  } else if (test.contains("value_param")) {
    name = name.substr(0, name.find('/'));
  }
  return suite.substr(suite.rfind('/') + 1) + '.' + name;
}

ReportedTest::Result result_of(const json& test) {
  if (test.contains("failures")) return ReportedTest::Result::failed;
  // A test that a global environment skipped is "completed", but began at time zero, in any time zone.
  const bool has_run = test.value("result", "") == "COMPLETED" && !test.value("timestamp", "").starts_with("19");
  return has_run ? ReportedTest::Result::passed : ReportedTest::Result::skipped;
}

}  // namespace

std::optional<Report> parse_report(std::string_view text) {
  try {
    const json document = json::parse(escape_high_bytes(json_unless_too_deep(text)));
    Report report;
    for (const json& suite : document.at("testsuites")) {
      const std::string suite_name = bytes_of(suite, "name");
      for (const json& test : suite.at("testsuite")) {
        const std::string name = bytes_of(test, "name");
        report.push_back({fmt::format("{}.{}", suite_name, name), source_name(suite_name, name, test),
                          bytes_of(test, "file"), test.value("line", 0), result_of(test)});
      }
    }
    return report;
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace heaplight::runners::native::gtest
