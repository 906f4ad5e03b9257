#include "runners/process/tool.h"

#include <fmt/format.h>

#include <cstring>

#include "protocol/error.h"
#include "protocol/limits.h"

namespace heaplight::runners {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t shown_end_bytes = std::size_t{1} << 20;

}  // namespace

void keep_output(std::string& kept, std::string_view text, ToolOutput output) {
  const std::size_t start_bytes = output == ToolOutput::shown ? shown_end_bytes : limits::build_file_bytes;
  kept += text;
  // The slack keeps a flood of small writes from moving the end each time.
  if (kept.size() > start_bytes + 2 * shown_end_bytes) {
    kept.replace(start_bytes, kept.size() - start_bytes - shown_end_bytes, "\n");
  }
}

ToolResult run_tool(Command command, RunHost& host, ToolOutput output) {
  throw_if_stopped(host);
  // A tool has only files to remove before it goes.
  command.grace = 2s;
  ToolResult result;
  Child child(command, [&](std::string_view text) {
    if (output == ToolOutput::shown) host.build_output(text);
    keep_output(result.output, text, output);
  });
  while (true) {
    if (const auto status = child.wait_for(20ms)) {
      throw_if_stopped(host);
      result.status = *status;
      return result;
    }
    // A tool is not on the terminal, so Ctrl-C has not reached it. Nor is it killed at once: make would leave a
    // half-written object that looks up to date.
    if (host.stop_level() != StopLevel::none) child.stop(StopLevel::terminate);
  }
}

void throw_if_stopped(const RunHost& host) {
  if (host.stop_level() != StopLevel::none) throw Cancelled();
}

std::string describe(const ExitStatus& status) {
  if (status.signal == 0) return fmt::format("exited with status {}", status.code);
  return fmt::format("was ended by signal {} ({})", status.signal, strsignal(status.signal));
}

}  // namespace heaplight::runners
