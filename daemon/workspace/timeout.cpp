#include "daemon/workspace/timeout.h"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/views/figures.h"
#include "protocol/run.pb.h"
#include "runners/forwarding_host.h"

namespace heaplight::workspace {
namespace {

using Clock = std::chrono::steady_clock;
using runners::StopLevel;

class TimedHost final : public runners::ForwardingHost {
 public:
  TimedHost(RunHost& host, std::chrono::milliseconds timeout) : ForwardingHost(host), timeout_(timeout) {}

  void emit(const records::Record& record) override {
    if (record.has_header()) start_ = Clock::now();
    const bool was_stopped = record.has_outcome() && record.outcome().result() == records::Outcome::STOPPED;
    if (was_stopped && is_overdue() && ForwardingHost::stop_level() < StopLevel::terminate) {
      fail(record);
    } else {
      ForwardingHost::emit(record);
    }
  }

  [[nodiscard]] StopLevel stop_level() const override {
    return std::max(ForwardingHost::stop_level(), is_overdue() ? StopLevel::terminate : StopLevel::none);
  }

 private:
  [[nodiscard]] bool is_overdue() const {
    return start_ && std::chrono::floor<std::chrono::milliseconds>(Clock::now() - *start_) >= timeout_;
  }

  void fail(records::Record outcome) {
    records::Record record;
    records::Note& note = *record.mutable_note();
    note.set_level(records::Note::WARNING);
    note.set_cause(fmt::format("It was stopped at its timeout of {}, and the profile ends there.",
                               views::duration_text(static_cast<double>(timeout_.count()))));
    note.set_next_step("If it needs longer, raise `timeout` in heaplight.toml, or give --timeout.");
    ForwardingHost::emit(record);
    outcome.mutable_outcome()->set_result(records::Outcome::FAILED);
    ForwardingHost::emit(outcome);
  }

  std::chrono::milliseconds timeout_;
  std::optional<Clock::time_point> start_;
};

}  // namespace

void run_within(std::chrono::milliseconds timeout, runners::RunHost& host,
                const std::function<void(runners::RunHost&)>& profile_with) {
  TimedHost timed(host, timeout);
  profile_with(timeout.count() > 0 ? timed : host);
}

}  // namespace heaplight::workspace
