#include "runners/go/recording/recording.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "protocol/run.pb.h"
#include "runners/emitting/header.h"
#include "runners/emitting/launching.h"
#include "runners/go/analysis/escapes.h"
#include "runners/go/recording/agent_link.h"
#include "runners/go/recording/listener.h"

namespace heaplight::runners::go {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// The N of the last `-test.benchtime=Nx`; 0 if the benchmark runs for a time.
std::uint64_t iterations_of(const Command& command) {
  constexpr std::string_view flag = "-test.benchtime=";
  std::uint64_t iterations = 0;
  for (const std::string_view argument : command.arguments) {
    if (!argument.starts_with(flag)) continue;
    iterations = 0;
    if (argument.ends_with('x')) std::from_chars(&argument[flag.size()], &argument.back(), iterations);
  }
  return iterations;
}

Order order_for(const Command& command, const Subject& subject, const records::Header& header) {
  Order order{.rate = std::max<std::uint64_t>(header.sample_bytes(), 1), .iterations = iterations_of(command)};
  if (subject.scope == Scope::test) order.test = subject.name.substr(0, subject.name.find('/'));
  // Package testing runs an example once, whatever its count.
  order.warms_up = subject.warm_up && !order.test.starts_with("Example");
  return order;
}

void declare_run(records::Header& header, const Order& order) {
  header.set_knows_sizes(true);
  header.set_knows_collections(true);
  header.set_is_warmed_up(order.warms_up);
  // Until its round ends, what a benchmark has allocated may yet turn out to be its set-up.
  if (!order.test.starts_with("Benchmark")) {
    header.add_controls("snapshot");
    if (header.knows_types()) header.add_controls("reset");
  }
  header.add_controls("collect");
}

ExitStatus follow(Child& child, AgentLink& link, Listener& listener, RunHost& host) {
  // A signal leaves no chance for a collection, so the agent gets this long to make one first.
  constexpr auto time_to_prepare = 2s;
  std::optional<Clock::time_point> stop_time;
  for (;;) {
    if (const auto status = child.wait_for(10ms)) return *status;
    listener.read(link);
    const std::optional<std::string> asked = host.take_control();
    for (const auto& [name, control] : named_controls) {
      if (asked == name) link.send(control);
    }
    const StopLevel level = host.stop_level();
    if (level == StopLevel::terminate && listener.is_recording() && !listener.is_prepared_to_stop()) {
      if (!stop_time) {
        link.send(Control::prepare_to_stop);
        stop_time = Clock::now() + time_to_prepare;
      }
      if (Clock::now() < *stop_time) continue;
    }
    child.stop(level);
  }
}

}  // namespace

Recorded record(const Command& command, const BuildSetup& setup, const Subject& subject, records::Header header,
                RunHost& host) {
  const Order order = order_for(command, subject, header);
  AgentLink link;
  auto child = std::make_unique<Child>(link.with_order(command, order), program_output_to(host));
  // It reads the executable while that starts.
  Listener listener(find_program(command), setup, order, header, host);
  declare_run(header, order);
  emit_header(std::move(header), command, host);

  const ExitStatus status = follow(*child, link, listener, host);
  child.reset();
  listener.read(link);
  const Recorded recorded = listener.finish(status);
  emit_escapes(setup, command.arguments.front(), listener.allocating_lines(), host);
  return recorded;
}

}  // namespace heaplight::runners::go
