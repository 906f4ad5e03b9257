#include "runners/native/recording/recording.h"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>

#include "protocol/error.h"
#include "protocol/run.pb.h"
#include "runners/counting/recording/schedule.h"
#include "runners/emitting/header.h"
#include "runners/emitting/launching.h"
#include "runners/native/recording/agent_service.h"
#include "runners/native/recording/collector.h"

namespace heaplight::runners::native {
namespace {

Command with_agent(Command command, const Preload& preload, const AgentService& service) {
  const std::string others = variable_of(command, "LD_PRELOAD").value_or("");
  // First, so that an allocator that the user preloads is the one that the agent calls.
  command.environment["LD_PRELOAD"] = preload.entry() + (others.empty() ? "" : ":" + others);
  command.environment[agent::link_variable] = service.link();
  return command;
}

void note_what_is_missing(const ProcessTotals& totals, Scope scope, const agent::TestOrder& order, Notes& notes) {
  if (totals.processes == 0) {
    notes.add(Notes::Level::undercount,
              agent_never_started("Check the program's output, and that it starts by itself."));
  } else if (order.warms_up != 0 && totals.tests_begun == 0) {
    notes.add(
        Notes::Level::undercount,
        warm_up_never_ended(
            "Check the test's output for a crash, an exit or a skip. Without a warm-up, the first run is recorded."));
  } else if (scope == Scope::test && totals.tests_begun == 0) {
    notes.add(
        Notes::Level::undercount,
        no_test_began("Check the test's output for an early exit or skip, and that its executable is not stripped."));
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

Recorded record(const Command& command, Scope scope, records::Header header, RunHost& host,
                const agent::TestOrder& order) {
  const Preload preload;
  if (const auto obstacle = preload.obstacle_in(find_program(command))) {
    throw UserError(obstacle->cause, obstacle->next_step);
  }
  Binaries binaries;
  Notes notes;
  Collector collector(header, scope == Scope::test, binaries, notes, host);
  AgentService service(scope == Scope::test ? agent::Scope::test : agent::Scope::program, order, header.sample_bytes(),
                       preload, binaries, notes);
  for (const char* control : {"start", "stop", "snapshot", "reset"}) header.add_controls(control);
  bool is_paused = host.take_control() == "stop";
  service.set_paused(is_paused);

  Schedule schedule;
  std::optional<Child> child(std::in_place, with_agent(command, preload, service), program_output_to(host));
  emit_header(std::move(header), command, host);
  if (is_paused) collector.mark("stop");

  const auto add_new_processes = [&] {
    for (auto& memory : service.take_new_processes()) collector.add_process(std::move(memory));
  };
  std::optional<ExitStatus> status;
  while (!(status = child->wait_for(Schedule::shortest_interval))) {
    child->stop(host.stop_level());
    add_new_processes();
    const std::string control = host.take_control().value_or("");
    const bool is_switched = control == (is_paused ? "start" : "stop");
    if (is_switched) {
      is_paused = !is_paused;
      service.set_paused(is_paused);
    }
    if (is_switched || control == "snapshot" || control == "reset") {
      collector.collect(false);
      collector.mark(control);
    }
    schedule.sample_if_due([&] { collector.sample(); });
    schedule.collect_if_due([&] { collector.collect(false); });
    notes.emit_new(host);
  }
  // This ends whatever the program left running, so the last reading is final.
  child.reset();
  add_new_processes();
  collector.collect(true);
  note_what_is_missing(collector.totals(), scope, order, notes);
  notes.emit_new(host);

  const Ending ending{
      .status = *status, .duration_ns = collector.duration_ns(), .was_stopped = host.stop_level() != StopLevel::none};
  return {ending, collector.totals().tests_begun, collector.totals().tests_ended};
}

}  // namespace heaplight::runners::native
