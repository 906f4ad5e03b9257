#include "runners/native/gtest/gtest.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runners/native/gtest/definitions.h"
#include "runners/native/gtest/filter.h"
#include "runners/native/gtest/report.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::gtest {
namespace {

constexpr std::string_view filter_flag = "--gtest_filter=";

/// The options that change which tests run, how often, or how their results are told.
constexpr std::array<std::string_view, 13> our_options = {"filter",
                                                          "repeat",
                                                          "shuffle",
                                                          "output",
                                                          "list_tests",
                                                          "fail_fast",
                                                          "break_on_failure",
                                                          "total_shards",
                                                          "shard_index",
                                                          "shard_status_file",
                                                          "throw_on_failure",
                                                          "stream_result_to",
                                                          "also_run_disabled_tests"};

/// A flag file may hold any of those options, and GoogleTest reads the rest on Bazel's behalf.
constexpr std::array other_variables = {"GTEST_FLAGFILE", "TESTBRIDGE_TEST_ONLY", "TESTBRIDGE_TEST_RUNNER_FAIL_FAST",
                                        "TEST_PREMATURE_EXIT_FILE", "XML_OUTPUT_FILE"};

std::string variable_for(std::string_view option) { return "GTEST_" + ascii_uppercase(option); }

Command without_our_options(Command command) {
  for (const std::string_view option : our_options) {
    const std::string flag = fmt::format("--gtest_{}", option);
    std::erase_if(command.arguments, [&](const auto& word) { return word.substr(0, word.find('=')) == flag; });
    command.environment[variable_for(option)] = std::nullopt;
  }
  for (const char* name : other_variables) command.environment[name] = std::nullopt;
  return command;
}

class GoogleTest final : public Framework {
 public:
  [[nodiscard]] std::string_view name() const override { return "GoogleTest"; }

  [[nodiscard]] std::vector<Definition> definitions_in(std::string_view text) const override {
    return find_definitions(text);
  }

  [[nodiscard]] Relevance relevance(const Invocation& invocation, std::string_view test) const override {
    const Command& command = invocation.command;
    std::optional<std::string> filter;
    if (const auto set = command.environment.find("GTEST_FILTER"); set != command.environment.end())
      filter = set->second;
    for (const std::string& word : command.arguments) {
      if (word.starts_with(filter_flag)) filter = word.substr(filter_flag.size());
    }
    if (!filter) return Relevance::all_tests;
    if (*filter == test) return Relevance::this_test;
    return filter_matches(*filter, test) ? Relevance::some_tests : Relevance::other_tests;
  }

  /// Variables pass any wrapper, but a filter inside a shell command would override them.
  [[nodiscard]] bool can_select_through(const Invocation& invocation) const override {
    return std::ranges::none_of(invocation.command.arguments, [](const std::string& word) {
      return !word.starts_with(filter_flag) && contains(word, filter_flag);
    });
  }

  [[nodiscard]] Command command_to_list(const Invocation& invocation, const std::string& report_path) const override {
    Command command = without_our_options(invocation.command);
    command.arguments.insert(command.arguments.end(),
                             {"--gtest_list_tests", "--gtest_filter=*", "--gtest_output=json:" + report_path});
    return command;
  }

  [[nodiscard]] std::optional<Report> read_listing(std::string_view report,
                                                   const ToolResult& /*result*/) const override {
    return parse_report(report);
  }

  [[nodiscard]] std::string listing_advice(const std::string& program) const override {
    return fmt::format(
        "Check that `{} --gtest_list_tests` works. Its main must pass its arguments to "
        "InitGoogleTest, of GoogleTest 1.8.1 or later.",
        program);
  }

  [[nodiscard]] TestCommand command_to_run(const Invocation& invocation, const Choice& choice,
                                           const std::string& report_path) const override {
    Command command = without_our_options(invocation.command);
    const std::array<std::pair<std::string_view, std::string>, 4> options = {
        {{"filter", filter_for(choice.chosen, choice.listed)},
         {"also_run_disabled_tests", "1"},
         {"repeat", choice.warm_up ? "2" : "1"},
         {"output", "json:" + report_path}}};
    for (const auto& [option, value] : options) {
      if (invocation.program_index) command.arguments.push_back(fmt::format("--gtest_{}={}", option, value));
      // Variables pass any wrapper, but they also reach the programs that a test starts: only when needed, then.
      if (invocation.is_wrapped()) command.environment[variable_for(option)] = value;
    }
    // A filter cannot tell tests of one name apart.
    const auto count = std::ranges::count_if(
        choice.listed,
        [&, names = names_in(choice.chosen)](const ReportedTest& test) { return names.contains(test.name); });
    return {command, {agent::TestOrder::Framework::gtest, choice.warm_up, static_cast<std::uint64_t>(count)}};
  }

  [[nodiscard]] std::optional<Report> read_results(std::string_view report) const override {
    return parse_report(report);
  }
};

}  // namespace

const Framework& framework() {
  static const GoogleTest instance;
  return instance;
}

}  // namespace heaplight::runners::native::gtest
