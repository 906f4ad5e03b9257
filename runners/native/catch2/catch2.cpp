#include "runners/native/catch2/catch2.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "runners/native/catch2/test_spec.h"
#include "runners/native/frameworks/test_cases.h"
#include "runners/native/frameworks/xml_listing.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::catch2 {
namespace {

using Words = std::vector<std::string>;

/// The options that change which tests run, in which order, or how their results are told.
constexpr auto our_options = std::to_array<std::string_view>(
    {"-r", "--reporter", "-o", "--out", "-f", "--input-file", "--order", "--shard-count", "--shard-index", "-v",
     "--verbosity", "-l", "--list-tests", "--list-test-names-only", "--allow-running-no-tests", "-b", "--break"});

constexpr auto options_without_value = std::to_array<std::string_view>(
    {"-s", "--success", "-b", "--break", "-e", "--nothrow", "-i", "--invisibles", "-a", "--abort", "-#",
     "--filenames-as-tags", "-l", "--list-tests", "--list-test-names-only", "--allow-running-no-tests",
     "--skip-benchmarks", "--benchmark-no-analysis"});

/// Catch2 reads them on Bazel's behalf.
constexpr std::array our_variables = {"TESTBRIDGE_TEST_ONLY", "XML_OUTPUT_FILE", "TEST_SHARD_INDEX",
                                      "TEST_TOTAL_SHARDS", "TEST_PREMATURE_EXIT_FILE"};

struct Parts {
  Command rest;  ///< Without our options.
  Words specs;
};

/// An option that only the program's own main knows is taken to have a value.
Parts take_apart(const Invocation& invocation) {
  const Words& words = invocation.command.arguments;
  Parts parts{invocation.command};
  Words& kept = parts.rest.arguments;
  kept.resize(invocation.program_index.value_or(words.size() - 1) + 1);
  bool is_ours = false;
  bool expects_value = false;
  for (std::size_t index = kept.size(); index < words.size(); ++index) {
    const std::string& word = words[index];
    if (word.starts_with('-')) {
      const std::string option = word.substr(0, word.find_first_of(" :="));
      is_ours = std::ranges::count(our_options, option) != 0;
      expects_value = option == word && std::ranges::count(options_without_value, option) == 0;
    } else if (!std::exchange(expects_value, false)) {
      parts.specs.push_back(word);
      continue;
    }
    if (!is_ours) kept.push_back(word);
  }
  for (const char* name : our_variables) parts.rest.environment[name] = std::nullopt;
  return parts;
}

Command with_arguments(const Invocation& invocation, const Words& more) {
  Command command = take_apart(invocation).rest;
  // The agent tells tests apart by their order, which is random by default in newer versions.
  command.arguments.insert(command.arguments.end(), {"--order", "decl"});
  command.arguments.insert(command.arguments.end(), more.begin(), more.end());
  return command;
}

class Catch2 : public Framework {
 public:
  [[nodiscard]] std::string_view name() const override { return "Catch2"; }

  [[nodiscard]] std::vector<Definition> definitions_in(std::string_view text) const override {
    return find_test_cases(text);
  }

  [[nodiscard]] Relevance relevance(const Invocation& invocation, std::string_view test) const override {
    const Words specs = take_apart(invocation).specs;
    if (specs.empty()) return Relevance::all_tests;
    if (specs.size() == 1 && unescaped(specs.front()) == test) return Relevance::this_test;
    return spec_matches(unescaped(specs.front()), test) ? Relevance::some_tests : Relevance::other_tests;
  }

  [[nodiscard]] std::string listing_advice(const std::string& program) const override {
    return fmt::format("Check that `{} --list-tests` works. Its main must pass its arguments to Catch::Session.",
                       program);
  }

  [[nodiscard]] TestCommand command_to_run(const Invocation& invocation, const Choice& choice,
                                           const std::string& report_path) const override {
    const auto names = names_in(choice.chosen);
    Words specs;
    for (const std::string& test : names) specs.push_back(spec_for(test));
    // The agent learns of a test's end from this reporter.
    Words arguments = {fmt::format("{}", fmt::join(specs, ",")), "--reporter", "console"};
    std::ranges::copy(options_to_report(report_path), std::back_inserter(arguments));

    const auto runs = [&](const std::string& other) {
      return std::ranges::any_of(names, [&](const std::string& test) { return spec_matches(test, other); });
    };
    agent::TestOrder order{agent::TestOrder::Framework::catch2, choice.warm_up, choice.chosen.size()};
    if (std::cmp_greater(std::ranges::count_if(choice.listed, runs, &ReportedTest::name), order.count)) {
      order.first = position_of(choice, runs);
    }
    return {with_arguments(invocation, arguments), order};
  }

 private:
  [[nodiscard]] virtual Words options_to_report(const std::string& /*report_path*/) const { return {}; }
};

class Version2 final : public Catch2 {
 public:
  [[nodiscard]] Command command_to_list(const Invocation& invocation,
                                        const std::string& /*report_path*/) const override {
    return with_arguments(invocation, {"*", "--list-test-names-only", "--verbosity", "high"});
  }

  /// Each test is a line of output, `NAME\t@FILE:LINE`, and the exit status is their number.
  [[nodiscard]] std::optional<Report> read_listing(std::string_view /*report*/,
                                                   const ToolResult& result) const override {
    Report listed;
    for (const std::string& line : split(result.output, "\n")) {
      const std::size_t place = line.rfind("\t@");
      const std::size_t colon = line.rfind(':');
      if (place == std::string::npos || colon == std::string::npos || colon < place) continue;
      std::string test = line.substr(0, place);
      if (test.starts_with("\"#") && test.ends_with('"')) test = test.substr(1, test.size() - 2);
      listed.push_back({test, test, line.substr(place + 2, colon - place - 2)});
      std::from_chars(line.data() + colon + 1, line.data() + line.size(), listed.back().line);
    }
    if (listed.empty() && !result.status.succeeded()) return std::nullopt;
    return listed;
  }
};

class Version3 final : public Catch2 {
 public:
  [[nodiscard]] Command command_to_list(const Invocation& invocation, const std::string& report_path) const override {
    return with_arguments(invocation, {"*", "--list-tests", "--reporter", "xml::out=" + report_path});
  }

  [[nodiscard]] std::optional<Report> read_listing(std::string_view report,
                                                   const ToolResult& /*result*/) const override {
    return parse_xml_listing(report, {"MatchingTests", "Name", "SourceInfo.File", "SourceInfo.Line"});
  }

  /// Each test is a line, `:test-result: PASS NAME`.
  [[nodiscard]] std::optional<Report> read_results(std::string_view report) const override {
    using Result = ReportedTest::Result;
    Report results;
    for (const std::string& line : split(report, "\n")) {
      const Words words = split(line, " ");
      if (words.size() < 2 || words[0] != ":test-result:") continue;
      Result result = Result::passed;
      if (words[1] == "FAIL") result = Result::failed;
      if (words[1] == "SKIP") result = Result::skipped;
      results.push_back({.result = result});
    }
    return results.empty() ? std::nullopt : std::optional(results);
  }

 private:
  /// The XML and JSON reporters would capture what the test prints, and so change what it allocates.
  [[nodiscard]] Words options_to_report(const std::string& report_path) const override {
    return {"--reporter", "automake::out=" + report_path, "--allow-running-no-tests"};
  }
};

}  // namespace

const Framework& version_2() {
  static const Version2 instance;
  return instance;
}

const Framework& version_3() {
  static const Version3 instance;
  return instance;
}

}  // namespace heaplight::runners::native::catch2
