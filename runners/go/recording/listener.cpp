#include "runners/go/recording/listener.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "protocol/run.pb.h"

namespace heaplight::runners::go {

Listener::Listener(const std::filesystem::path& executable, const BuildSetup& setup, Order order,
                   records::Header& header, RunHost& host)
    : order_(std::move(order)),
      rate_(order_.rate),
      host_(host),
      catalog_(executable, setup, order_.test.empty() ? Scope::program : Scope::test),
      counts_(header, catalog_),
      timeline_(host) {
  header.set_knows_types(catalog_.knows_types());
}

void Listener::read(AgentLink& link) {
  link.read([this](Message message) { hear(message); });
  is_damaged_ = link.is_damaged() || counts_.is_damaged();
  timeline_.emit_new();
}

Recorded Listener::finish(const ExitStatus& status) {
  note_what_is_missing();
  note_how_to_read();
  recorded_.status = status;
  recorded_.duration_ns = timeline_.duration_ns();
  recorded_.was_stopped = host_.stop_level() != StopLevel::none;
  return recorded_;
}

void Listener::hear(Message message) {
  switch (message.kind()) {
    case MessageKind::started:
      has_started_ = true;
      catalog_.hear_start(message);
      break;
    case MessageKind::began: {
      const std::uint64_t time = message.word();
      timeline_.begin(time, message.word());
      has_begun_ = is_recording_ = true;
      has_last_counts_ = false;
      break;
    }
    case MessageKind::ended: {
      const std::uint64_t time = message.word();
      timeline_.end(time, message.word());
      hear_rate(message.word());
      is_recording_ = false;
      break;
    }
    case MessageKind::place:
      catalog_.hear_place(message);
      break;
    case MessageKind::bucket:
      counts_.hear_bucket(message);
      break;
    case MessageKind::count:
      counts_.hear_count(message);
      break;
    case MessageKind::counted:
      hear_counted(message);
      break;
    case MessageKind::gauges:
      timeline_.hear_gauges(message);
      break;
    case MessageKind::trace_line:
      timeline_.hear_trace_line(message);
      break;
    case MessageKind::obeyed:
      hear_obeyed(message);
      break;
    case MessageKind::operations:
      recorded_.operations += message.word();
      break;
    case MessageKind::older_goroutine:
      catalog_.hear_older_goroutine(message);
      break;
    case MessageKind::test_began:
      recorded_.test_began = true;
      break;
    case MessageKind::test_ended:
      recorded_.test_ended = true;
      break;
  }
}

void Listener::hear_counted(Message counted) {
  const std::uint64_t time_ns = timeline_.advance_to(counted.word());
  const auto reason = static_cast<CountReason>(counted.word());
  if (reason == CountReason::discard) {
    counts_.discard();
    return;
  }
  if (is_recording_) hear_rate(counted.word());
  counts_.emit_epoch(time_ns, rate_, host_);
  has_last_counts_ = has_last_counts_ || !is_recording_ || reason == CountReason::at_death;
  is_collected_ = !is_recording_ || is_prepared_to_stop_;
}

/// The code under test may set a rate of its own. The agent itself sets 0 while a benchmark's timer is stopped.
void Listener::hear_rate(std::uint64_t rate) {
  if (rate == order_.rate || (rate == 0 && order_.test.starts_with("Benchmark"))) return;
  has_own_rate_ = true;
  if (rate != 0) rate_ = rate;
}

void Listener::hear_obeyed(Message obeyed) {
  const std::uint64_t time = obeyed.word();
  const auto control = static_cast<Control>(obeyed.word());
  if (control == Control::prepare_to_stop) is_prepared_to_stop_ = is_collected_ = true;
  for (const auto& [name, known] : named_controls) {
    if (is_recording_ && known == control) timeline_.mark(time, name);
  }
}

void Listener::note(Notes::Level level, Problem problem) { emit_note({level, std::move(problem)}, host_); }

void Listener::note_what_is_missing() {
  constexpr auto undercount = Notes::Level::undercount;
  if (is_damaged_) {
    note(undercount, {"The program wrote into the file of Heaplight's agent, so later allocations are missing.",
                      "Look for a write to a descriptor that the program did not open."});
  } else if (!has_started_) {
    note(undercount,
         agent_never_started("Check its output for an exit or a panic while an imported package was initialized."));
  } else if (!has_begun_ && !recorded_.test_began) {
    note(undercount, no_test_began("Check the test's output for an early exit, as from TestMain."));
  } else if (!has_begun_ && order_.test.starts_with("Benchmark")) {
    note(undercount,
         {"Heaplight saw no measured round of the benchmark, so nothing was counted.",
          "Check its output for a failure or a skip. A sub-benchmark's function must be in a _test.go file."});
  } else if (!has_begun_) {
    note(undercount,
         warm_up_never_ended(
             "Check the test's output for a panic or an exit. Without a warm-up, the first run is recorded."));
  } else if (!has_last_counts_) {
    note(undercount, {"The program was killed or replaced, so what it allocated after the last refresh is missing.",
                      "Let it end, or stop it once and wait. If the system killed it, give it more memory."});
  }
  if (has_own_rate_) {
    note(undercount, {"The program changed runtime.MemProfileRate, so these figures are not reliable.",
                      "Leave that variable alone, and give Heaplight the rate with --sample."});
  }
}

void Listener::note_how_to_read() {
  if (has_begun_ && !is_collected_) {
    note(Notes::Level::info, {"The program died before a last collection, so what is in use includes some garbage.",
                              "Force a collection while it runs, or let it return or call os.Exit."});
  }
  if (!catalog_.older_goroutines().empty()) {
    note(Notes::Level::info,
         {fmt::format("Goroutines from before the test run {}. Go cannot tell them from the test's, so what they "
                      "allocated meanwhile is counted.",
                      fmt::join(catalog_.older_goroutines(), ", ")),
          "To leave them out, start them only in the tests that need them."});
  }
  if (catalog_.has_cut_stacks()) {
    note(Notes::Level::info, {"Some stacks are deeper than Go records, so they lack their outermost frames.",
                              "Go keeps 1,000 frames from version 1.23 on, and 32 before."});
  }
  if (rate_ == 1 && catalog_.has_tiny_blocks() && timeline_.has_shared_blocks()) {
    note(Notes::Level::info,
         {"Go packs objects that are under 16 bytes and hold no pointer into shared 16-byte blocks, and its profile "
          "counts the blocks.",
          "Expect fewer objects than such lines make: 1,000 of new(int32) count as 250."});
  }
}

}  // namespace heaplight::runners::go
