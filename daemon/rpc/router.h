// JSON-RPC in both directions: it checks each message, decodes its parameters and calls its handler.
// It knows no method but `$/cancelRequest`. Only the event loop may use it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "daemon/rpc/reply.h"
#include "protocol/json_binding.h"
#include "protocol/method.h"

namespace heaplight::rpc {

class Router {
 public:
  struct Hooks {
    /// Throws if the method may not be used now.
    std::function<void(std::string_view method)> admit;
    /// For what went wrong where there is no request to answer.
    std::function<void(const std::string& text)> log;
  };

  Router(Transport& transport, Hooks hooks);

  /// `handler(params, reply)` answers now or later. What it throws becomes the answer.
  template <class Params, class Result, class Handler>
  void request(messages::Request<Params, Result> method, const Handler& handler) {
    requests_[method.name] = [handler](const messages::JsonReader& params, const SharedReply& reply) {
      handler(messages::decoded<Params>(params), reply);
    };
  }

  template <class Params, class Handler>
  void notification(messages::Notification<Params> method, const Handler& handler) {
    notifications_[method.name] = [handler](const messages::JsonReader& params) {
      handler(messages::decoded<Params>(params));
    };
  }

  template <class Params>
  void notify(messages::Notification<Params> method, const Params& params) {
    send(method.name, messages::to_json_text(params), nullptr);
  }

  /// Asks the client. `on_answer` gets nothing if it answers with an error.
  template <class Params, class Result, class Handler>
  void call(messages::Request<Params, Result> method, const Params& params, const Handler& on_answer) {
    send(method.name, messages::to_json_text(params), [on_answer](const messages::JsonReader* result) {
      on_answer(result != nullptr ? std::optional<Result>(messages::decoded<Result>(*result)) : std::nullopt);
    });
  }

  /// For a request that has no parameters, and whose answer does not matter.
  void call(messages::Request<messages::NoParams, void> method) {
    send(method.name, "", [](const messages::JsonReader* /*result*/) {});
  }

  /// Whatever `body` holds, this does not throw.
  void receive(const std::string& body);
  /// Answers input that is no message at all.
  void reject(const UserError& error);
  /// As if the client had cancelled each request that has no answer yet.
  void cancel_all();

 private:
  using AnswerHandler = std::function<void(const messages::JsonReader* result)>;

  void send(std::string_view method, std::string_view params, AnswerHandler on_answer);
  void dispatch(const messages::Json& message);
  void receive_request(const std::string& id, const std::string& method, const messages::JsonReader& params);
  void receive_notification(const std::string& method, const messages::JsonReader& params);
  void receive_answer(const messages::Json& message);

  Transport& transport_;
  Hooks hooks_;
  std::map<std::string_view, std::function<void(const messages::JsonReader&, const SharedReply&)>> requests_;
  std::map<std::string_view, std::function<void(const messages::JsonReader&)>> notifications_;
  /// Ids are JSON text, which keeps 1 and "1" apart.
  std::map<std::string, std::weak_ptr<Reply>> unanswered_;
  std::map<std::string, AnswerHandler> calls_;
  std::int64_t calls_made_ = 0;
};

}  // namespace heaplight::rpc
