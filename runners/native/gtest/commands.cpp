#include "runners/native/gtest/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "protocol/error.h"
#include "runners/native/gtest/filter.h"
#include "runners/process/tool.h"
#include "runners/words.h"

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

/// Valgrind replaces the allocator itself, and a filter inside a shell command would override ours.
bool wrapper_is_in_the_way(const Invocation& invocation) {
  const auto& arguments = invocation.command.arguments;
  return invocation.is_wrapped() && (std::filesystem::path(arguments.front()).filename() == "valgrind" ||
                                     std::ranges::any_of(arguments, [](const std::string& word) {
                                       return !word.starts_with(filter_flag) && contains(word, filter_flag);
                                     }));
}

enum class Relevance : std::uint8_t { other_tests, all_tests, some_tests, this_test };

Relevance relevance(const Command& command, std::string_view name) {
  std::optional<std::string> filter;
  if (const auto set = command.environment.find("GTEST_FILTER"); set != command.environment.end()) filter = set->second;
  for (const std::string& word : command.arguments) {
    if (word.starts_with(filter_flag)) filter = word.substr(filter_flag.size());
  }
  if (!filter) return Relevance::all_tests;
  if (*filter == name) return Relevance::this_test;
  return filter_matches(*filter, name) ? Relevance::some_tests : Relevance::other_tests;
}

UserError listing_error(const TestProgram& program, const ToolResult& result) {
  const auto lines = split(result.output, "\r\n");
  return {fmt::format("{} did not list its tests: it {}.{}", program.name, describe(result.status),
                      lines.empty() ? "" : fmt::format(" Its last words were: {}", lines.back().substr(0, 400))),
          fmt::format("Check that `{} --gtest_list_tests` works. Its main must pass its arguments to "
                      "InitGoogleTest, of GoogleTest 1.8.1 or later.",
                      program.executable.string())};
}

}  // namespace

Invocation invocation_for(const TestProgram& program, std::string_view name) {
  const Invocation& best = *std::ranges::max_element(program.invocations, {}, [&](const Invocation& invocation) {
    return std::tuple(relevance(invocation.command, name), !invocation.is_wrapped(),
                      invocation.program_index.has_value());
  });
  return wrapper_is_in_the_way(best) ? unwrapped(best, program) : best;
}

Report list_tests(const TestProgram& program, const Invocation& invocation, RunHost& host) {
  const ReportFile file;
  const auto list = [&](const Invocation& way) {
    Command command = without_our_options(way.command);
    command.arguments.insert(command.arguments.end(),
                             {"--gtest_list_tests", "--gtest_filter=*", "--gtest_output=json:" + file.path()});
    return run_tool(command, host, ToolOutput::hidden);
  };
  // A wrapper that drops its arguments would run every test, so it is asked only if the program needs it.
  ToolResult result = list(unwrapped(invocation, program));
  auto report = file.read();
  if (!report && invocation.program_index > 0) {
    result = list(invocation);
    report = file.read();
  }
  if (report) return std::move(*report);
  host.build_output(result.output);
  throw listing_error(program, result);
}

Command command_to_run(const Invocation& invocation, const std::string& filter, const std::string& report_path) {
  Command command = without_our_options(invocation.command);
  const std::array<std::pair<std::string_view, std::string>, 4> options = {
      {{"filter", filter}, {"also_run_disabled_tests", "1"}, {"repeat", "1"}, {"output", "json:" + report_path}}};
  for (const auto& [option, value] : options) {
    if (invocation.program_index) command.arguments.push_back(fmt::format("--gtest_{}={}", option, value));
    // Variables pass any wrapper, but they also reach the programs that a test starts: only when needed, then.
    if (invocation.is_wrapped()) command.environment[variable_for(option)] = value;
  }
  return command;
}

}  // namespace heaplight::runners::native::gtest
