#include "runners/native/frameworks/framework.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "protocol/error.h"
#include "runners/text/words.h"

namespace heaplight::runners::native {

Invocation invocation_for(const Framework& framework, const TestProgram& program, std::string_view test) {
  const Invocation& best = *std::ranges::max_element(program.invocations, {}, [&](const Invocation& invocation) {
    return std::tuple(framework.relevance(invocation, test), !invocation.is_wrapped(),
                      invocation.program_index.has_value());
  });
  if (!best.is_wrapped()) return best;
  // Valgrind replaces the allocator itself.
  const bool is_valgrind = std::filesystem::path(best.command.arguments.front()).filename() == "valgrind";
  return is_valgrind || !framework.can_select_through(best) ? unwrapped(best, program) : best;
}

Report list_tests(const Framework& framework, const TestProgram& program, std::string_view test, RunHost& host) {
  const ReportFile file;
  ToolResult result;
  const auto list = [&](const Invocation& way) {
    result = run_tool(framework.command_to_list(way, file.path()), host, ToolOutput::hidden);
    return framework.read_listing(file.read(), result);
  };
  // A wrapper that drops its arguments would run every test, so it is asked only if the program needs it.
  const Invocation invocation = invocation_for(framework, program, test);
  auto report = list(unwrapped(invocation, program));
  if (!report && invocation.program_index > 0) report = list(invocation);
  if (report) return std::move(*report);

  host.build_output(result.output);
  constexpr std::size_t searched_bytes = 1 << 16;
  const auto lines =
      split(result.output.substr(std::max(result.output.size(), searched_bytes) - searched_bytes), "\r\n");
  throw UserError(
      fmt::format("{} did not list its tests: it {}.{}", program.name, describe(result.status),
                  lines.empty() ? "" : fmt::format(" Its last words were: {}", lines.back().substr(0, 400))),
      framework.listing_advice(program.executable));
}

}  // namespace heaplight::runners::native
