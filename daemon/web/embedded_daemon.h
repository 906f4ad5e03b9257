// The daemon on a thread of this process, with one profile open, and perhaps a baseline. Asking it as an editor does
// gives a page the same answers, and binds no view a second time. Any thread may call any method.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/workspace/profile_source.h"
#include "protocol/generated/messages.h"
#include "protocol/json_binding.h"

namespace heaplight::web {

/// While it exists, SIGINT, SIGTERM and SIGHUP end the daemon instead of the process.
class EmbeddedDaemon {
 public:
  /// Gets the JSON-RPC reply, with its `result` or `error`, or null if the daemon ended first.
  /// It runs on any thread, and must not call the daemon.
  using ReplyHandler = std::function<void(messages::Json reply)>;

  /// Throws UserError if the profile cannot be opened or lacks the metric, and Cancelled after a signal.
  EmbeddedDaemon(const workspace::ProfileSource& source, const std::optional<std::string>& metric,
                 const std::optional<workspace::ProfileSource>& baseline = std::nullopt);
  ~EmbeddedDaemon();
  EmbeddedDaemon(const EmbeddedDaemon&) = delete;
  EmbeddedDaemon& operator=(const EmbeddedDaemon&) = delete;

  [[nodiscard]] const messages::RunInfo& run() const { return run_; }
  /// The one that was asked for, or the profile's default.
  [[nodiscard]] const std::string& metric() const { return metric_; }
  /// The id of the run to compare with, which is open too.
  [[nodiscard]] const std::optional<std::string>& baseline() const { return baseline_; }

  /// Returns the id by which to cancel it. A cancelled request still gets its reply.
  std::int64_t send(std::string_view method, const messages::Json& params, ReplyHandler on_reply);
  void cancel(std::int64_t id);
  /// Waits for the result. Throws the daemon's error as a UserError, or Cancelled if the daemon has ended.
  messages::Json ask(std::string_view method, const messages::Json& params);

  /// Returns once a signal has ended the daemon, and every handler has been called.
  void wait_for_end();

 private:
  class Connection;

  std::unique_ptr<Connection> connection_;
  messages::RunInfo run_;
  std::string metric_;
  std::optional<std::string> baseline_;
};

}  // namespace heaplight::web
