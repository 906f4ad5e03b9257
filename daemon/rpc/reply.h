// The right to answer one request, which makes sure that it gets exactly one answer.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "protocol/json_binding.h"

namespace heaplight::rpc {

class Transport;

enum class ErrorCode : int {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  not_initialized = -32002,
  cancelled = -32800,
  request_failed = -32803,
};

/// A fault in how the client uses the protocol.
class ProtocolError : public UserError {
 public:
  ProtocolError(ErrorCode code, const std::string& cause, std::string next_step)
      : UserError(cause, std::move(next_step)), code_(code) {}

  [[nodiscard]] ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

/// Any thread may answer. The first answer counts, so a result may race with a cancellation.
/// One that is destroyed unanswered reports an internal error.
class Reply {
 public:
  /// `id` is JSON text.
  Reply(Transport& transport, std::string id) : transport_(transport), id_(std::move(id)) {}
  ~Reply();
  Reply(const Reply&) = delete;
  Reply& operator=(const Reply&) = delete;

  template <class Result>
  void send(const Result& result) {
    finish("result", messages::to_json_text(result));
  }
  void send_null() { finish("result", "null"); }
  /// The code follows from the exception's type.
  void fail(const std::exception& error);
  [[nodiscard]] bool is_sent() const { return is_sent_; }
  /// Tells work that is still going on that the request has its answer, as after a cancellation.
  [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }

  /// Only the loop may call these two. Without a handler, cancelling answers with an error at once.
  void on_cancel(std::function<void()> handler) { on_cancel_ = std::move(handler); }
  void cancel();

 private:
  void finish(std::string_view field, std::string_view json);

  Transport& transport_;
  std::string id_;
  std::atomic<bool> is_sent_ = false;
  std::stop_source stop_;
  std::function<void()> on_cancel_;
};

using SharedReply = std::shared_ptr<Reply>;

}  // namespace heaplight::rpc
