// Watches a running service: polls its heap profile into one run, with an epoch for each poll.
// One thread at a time may use a monitor.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runners/runner.h"

namespace heaplight::workspace {

/// What its runs give as their runner.
inline constexpr std::string_view monitor_runner = "monitor";

struct MonitorSetup {
  std::string address;  ///< As `heap_address` takes it.
  std::chrono::milliseconds interval = std::chrono::seconds(5);
  std::chrono::milliseconds duration{0};  ///< 0 for as long as the host does not stop it.
  /// A service that does not answer for this long is given up.
  std::chrono::milliseconds longest_absence = std::chrono::minutes(1);
  std::vector<std::string> source_roots;  ///< Besides the configured ones.
};

class Monitor {
 public:
  /// Takes the first profile. Throws UserError if there is none, or Cancelled.
  Monitor(MonitorSetup setup, const std::function<bool()>& is_stopped);
  ~Monitor();
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;

  /// The service's host and port.
  [[nodiscard]] const std::string& title() const;

  /// Emits the header and the first profile, which is the run's moment 0.
  void begin(runners::RunHost& host);
  /// Polls until the run ends, and emits the outcome. What goes wrong with the service becomes a note.
  void go_on(runners::RunHost& host);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::workspace
