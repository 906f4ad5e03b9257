// What the native runner knows of a test framework. The agent's side of each is in agent/frameworks/.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runners/native/agent/messages.h"
#include "runners/native/frameworks/definition.h"
#include "runners/native/frameworks/report.h"
#include "runners/native/test_program.h"
#include "runners/process/tool.h"

namespace heaplight::runners::native {

/// How particular one of the project's own invocations is to a test.
enum class Relevance : std::uint8_t { other_tests, all_tests, some_tests, this_test };

struct Choice {
  const Report& chosen;  ///< At least one of `listed`, in its order.
  const Report& listed;
  bool warm_up = false;
};

struct TestCommand {
  Command command;
  agent::TestOrder order;
};

/// The commands keep the invocation's own arguments, but for those that choose tests or redirect results.
class Framework {
 public:
  virtual ~Framework() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual std::vector<Definition> definitions_in(std::string_view text) const = 0;

  [[nodiscard]] virtual Relevance relevance(const Invocation& invocation, std::string_view test) const = 0;
  /// Whether the choice of tests would reach a program behind this wrapper.
  [[nodiscard]] virtual bool can_select_through(const Invocation& invocation) const {
    return invocation.program_index.has_value();
  }

  [[nodiscard]] virtual Command command_to_list(const Invocation& invocation, const std::string& report_path) const = 0;
  /// In the order in which they would run. Nothing unless the program gave a list.
  [[nodiscard]] virtual std::optional<Report> read_listing(std::string_view report, const ToolResult& result) const = 0;
  /// The next step when there is no list.
  [[nodiscard]] virtual std::string listing_advice(const std::string& program) const = 0;

  [[nodiscard]] virtual TestCommand command_to_run(const Invocation& invocation, const Choice& choice,
                                                   const std::string& report_path) const = 0;
  /// Nothing if the exit status has to tell.
  [[nodiscard]] virtual std::optional<Report> read_results(std::string_view /*report*/) const { return std::nullopt; }
};

/// The way of running the program that is most particular to the test of this full name.
Invocation invocation_for(const Framework& framework, const TestProgram& program, std::string_view test);

/// Runs the program as it would run for `test`. Throws UserError if it gives no list.
Report list_tests(const Framework& framework, const TestProgram& program, std::string_view test, RunHost& host);

/// Where the first of the chosen tests stands, from 1, among the listed ones that a filter lets through.
template <class Filter>
std::uint64_t position_of(const Choice& choice, Filter passes) {
  std::uint64_t position = 1;
  for (const ReportedTest& test : choice.listed) {
    if (test == choice.chosen.front()) break;
    if (passes(test.name)) ++position;
  }
  return position;
}

}  // namespace heaplight::runners::native
