#include "runners/dotnet/recording/recording.h"

#include <fmt/format.h>

#include <chrono>
#include <set>
#include <utility>

#include "protocol/error.h"
#include "protocol/run.pb.h"
#include "runners/counting/recording/schedule.h"
#include "runners/dotnet/building/diagnostic_ports.h"
#include "runners/dotnet/recording/agent_service.h"
#include "runners/dotnet/recording/collector.h"
#include "runners/dotnet/recording/environment.h"
#include "runners/emitting/header.h"
#include "runners/emitting/launching.h"

namespace heaplight::runners::dotnet {
namespace {

class Recording {
 public:
  Recording(const Subject& subject, records::Header& header, RunHost& host)
      : subject_(subject),
        host_(host),
        timeline_(header, HeapMetrics::allocated_and_in_use, host),
        service_(subject, header.sample_bytes(), notes_) {
    header.set_knows_types(true);
    header.set_knows_sizes(true);
    header.set_knows_collections(true);
    for (const char* control : {"start", "stop", "snapshot", "reset", "collect"}) header.add_controls(control);
  }

  Recorded run(const Command& command, records::Header header) {
    const Command profiled = with_agent(command, service_.link());
    is_paused_ = host_.take_control() == "stop";
    service_.set_paused(is_paused_);
    std::optional<Child> child(std::in_place, profiled, program_output_to(host_));
    emit_header(std::move(header), command, host_);
    if (is_paused_) mark("stop");

    Schedule schedule;
    std::optional<ExitStatus> status;
    while (!(status = child->wait_for(Schedule::shortest_interval))) {
      look_for_target();
      if (const StopLevel level = host_.stop_level(); level != StopLevel::terminate || has_collected_to_stop()) {
        child->stop(level);
      }
      // Later controls wait for a collection, so that each sees what it left.
      if (const auto control = has_marked_collection() ? host_.take_control() : std::nullopt) obey(*control);
      if (collector_) {
        schedule.sample_if_due([&] { collector_->sample(); });
        schedule.collect_if_due([&] { collector_->collect(false); });
      }
      notes_.emit_new(host_);
    }
    std::set<std::uint32_t> processes = service_.processes_heard();
    processes.insert(child->pid());
    // This ends whatever the program left running, so the last reading is final.
    child.reset();
    remove_diagnostic_ports(profiled, processes);
    return finish(*status);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void look_for_target() {
    if (service_.met_old_runtime()) {
      throw UserError(
          fmt::format("The program runs on a .NET older than {}, which Heaplight cannot profile.", oldest_runtime),
          "Target a newer framework, or set DOTNET_ROLL_FORWARD=LatestMajor, and run again.");
    }
    if (collector_) return;
    if (auto memory = service_.target()) collector_.emplace(std::move(memory), timeline_, notes_, host_);
  }

  /// A signal ends the runtime with no word to the agent, so the final collection comes first.
  bool has_collected_to_stop() {
    if (!collector_ || collector_->memory().is_abandoned()) return true;
    managed::Header& header = collector_->memory().managed_header();
    if (!stopping_) stopping_ = {header.ask_for_collection(), Clock::now() + std::chrono::seconds(5)};
    return header.has_collected(stopping_->ticket) || Clock::now() > stopping_->deadline;
  }

  /// Marks a forced collection once it is over. False while one goes on.
  bool has_marked_collection() {
    if (!forced_ticket_ || !collector_) return true;
    if (!collector_->memory().managed_header().has_collected(*forced_ticket_)) return false;
    forced_ticket_.reset();
    mark("collect");
    return true;
  }

  void obey(const std::string& control) {
    if (control == (is_paused_ ? "start" : "stop")) {
      is_paused_ = !is_paused_;
      service_.set_paused(is_paused_);
      mark(control);
    } else if (control == "snapshot" || control == "reset") {
      mark(control);
    } else if (control == "collect" && collector_) {
      forced_ticket_ = collector_->memory().managed_header().ask_for_collection();
    }
  }

  void mark(const std::string& control) {
    if (collector_) collector_->collect(false);
    timeline_.emit_mark(collector_ ? collector_->now_ns() : 0, control);
    if (control == "stop") notes_.add_pause();
  }

  Recorded finish(ExitStatus status) {
    look_for_target();
    Recorded recorded{{.status = status, .was_stopped = host_.stop_level() != StopLevel::none},
                      service_.was_attached()};
    if (collector_) {
      collector_->collect(true);
      has_marked_collection();
      recorded.duration_ns = timeline_.since_origin(collector_->now_ns());
      recorded.tests_begun = static_cast<int>(collector_->memory().managed_header().tests_begun);
      recorded.tests_ended = static_cast<int>(collector_->memory().managed_header().tests_ended);
    }
    note_scope(recorded);
    notes_.emit_new(host_);
    return recorded;
  }

  void note_scope(const Recorded& recorded) {
    if (!recorded.was_attached) {
      notes_.add(Notes::Level::undercount,
                 agent_never_started("Check the program's output, and that it starts by itself."));
    } else if (subject_.test && !collector_) {
      notes_.add(Notes::Level::undercount, no_test_began("Check the test's output for an early exit or skip."));
    } else if (subject_.test && collector_->memory().managed_header().has_open_end != 0) {
      notes_.add(
          Notes::Level::warning,
          {"The test or its fixture goes on after it returns, with no Task to tell its end, so this profile also "
           "holds what your code allocated after it.",
           "Make it return a Task, in place of async void."});
    } else if (subject_.test) {
      notes_.add(Notes::Level::info,
                 {"This profile holds what your code and its libraries allocated on any thread while the test and its "
                  "fixture ran, and what the runtime set up for them at first use.",
                  "Look under static constructors and other threads for what is not the test's own."});
    }
  }

  struct Stopping {
    std::uint32_t ticket;
    Clock::time_point deadline;
  };

  const Subject& subject_;
  RunHost& host_;
  Notes notes_;
  RunTimeline timeline_;
  AgentService service_;
  std::optional<Collector> collector_;
  std::optional<Stopping> stopping_;
  std::optional<std::uint32_t> forced_ticket_;
  bool is_paused_ = false;
};

}  // namespace

Recorded record(const Command& command, const Subject& subject, records::Header header, RunHost& host) {
  Recording recording(subject, header, host);
  return recording.run(command, std::move(header));
}

}  // namespace heaplight::runners::dotnet
