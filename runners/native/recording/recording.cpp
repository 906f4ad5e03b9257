#include "runners/native/recording/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "protocol/error.h"
#include "protocol/run.pb.h"
#include "runners/native/recording/agent_service.h"
#include "runners/native/recording/collector.h"

namespace heaplight::runners::native {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// The first reading is early, so that symbols are read on another core while even a short program runs.
constexpr Clock::duration first_reading = 10ms;
constexpr Clock::duration reading_interval = 100ms;
/// Reading takes no more than about this share of a core, however many stacks there are.
constexpr int time_per_reading_time = 20;
constexpr Clock::duration longest_interval = 2s;

Command with_agent(Command command, const Preload& preload, const AgentService& service) {
  const std::string others = variable_of(command, "LD_PRELOAD").value_or("");
  // First, so that an allocator that the user preloads is the one that the agent calls.
  command.environment["LD_PRELOAD"] = preload.entry() + (others.empty() ? "" : ":" + others);
  command.environment[agent::link_variable] = service.link();
  return command;
}

void emit_header(records::Header header, const Command& command, RunHost& host) {
  for (const std::string& argument : command.arguments) header.add_command(argument);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  header.set_start_unix_ms(std::chrono::duration_cast<std::chrono::milliseconds>(now).count());
  records::Record record;
  *record.mutable_header() = std::move(header);
  host.emit(record);
}

void note_what_is_missing(const ProcessTotals& totals, Scope scope, Notes& notes) {
  if (totals.processes == 0) {
    notes.add(Notes::Level::undercount,
              {"The program ended before Heaplight's agent started in it, so nothing was counted.",
               "Check the program's output, and that it starts by itself."});
  } else if (scope == Scope::test && totals.tests_begun == 0) {
    notes.add(Notes::Level::undercount,
              {"Heaplight saw no test begin, so nothing was counted.",
               "Check the test's output for an early exit or skip, and that its executable is not stripped."});
  }
  if (totals.outsider_objects != 0) {
    notes.add(Notes::Level::info,
              {fmt::format("Threads that were started before the test made {} allocation{} during it, which this "
                           "profile leaves out.",
                           totals.outsider_objects, totals.outsider_objects == 1 ? "" : "s"),
               "Start them in the test or its fixture, or profile the whole executable with `heaplight run`."});
  }
}

}  // namespace

Recorded record(const Command& command, Scope scope, records::Header header, RunHost& host) {
  const Preload preload;
  if (const auto obstacle = preload.obstacle_in(find_program(command))) {
    throw UserError(obstacle->cause, obstacle->next_step);
  }
  Binaries binaries;
  Notes notes;
  Collector collector(header, binaries, notes, host);
  AgentService service(scope == Scope::test ? agent::Scope::test : agent::Scope::program, preload, binaries, notes);

  OutputHandler on_output;
  if (!host.shares_terminal()) on_output = [&](std::string_view text) { host.program_output(text); };
  const Clock::time_point start = Clock::now();
  std::optional<Child> child(std::in_place, with_agent(command, preload, service), on_output);
  emit_header(std::move(header), command, host);

  const auto collect = [&](Clock::time_point time, bool is_last) {
    for (auto& memory : service.take_new_processes()) collector.add_process(std::move(memory));
    collector.collect(time - start, is_last);
    if (is_last) note_what_is_missing(collector.totals(), scope, notes);
    notes.emit_new(host);
  };

  std::optional<ExitStatus> status;
  for (Clock::time_point next_reading = start + first_reading; !(status = child->wait_for(10ms));) {
    child->stop(host.stop_level());
    const Clock::time_point now = Clock::now();
    if (now < next_reading) continue;
    collect(now, false);
    const Clock::duration interval =
        std::max(std::min(now - start, reading_interval), time_per_reading_time * (Clock::now() - now));
    next_reading = now + std::min(interval, longest_interval);
  }
  const Clock::time_point end = Clock::now();
  // This ends whatever the program left running, so the last reading is final.
  child.reset();
  collect(end, true);

  return {.status = *status,
          .duration_ns = static_cast<std::uint64_t>(std::chrono::nanoseconds(end - start).count()),
          .was_stopped = host.stop_level() != StopLevel::none,
          .tests_begun = collector.totals().tests_begun,
          .tests_ended = collector.totals().tests_ended};
}

bool has_debug_information(const std::filesystem::path& binary) {
  const auto file = ElfFile::open(binary);
  return file && (file->has_dwarf() || file->open_debug_file());
}

}  // namespace heaplight::runners::native
