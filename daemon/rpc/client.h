// The way to the client, what it can show, and the commands that it may give. Only the event loop may use it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "daemon/rpc/background.h"
#include "daemon/rpc/lsp.h"
#include "daemon/rpc/router.h"

namespace heaplight::rpc {

using OptionalToken = std::optional<lsp::Token>;

class Client {
 public:
  Client(EventLoop& event_loop, Transport& its_transport, Router& its_router, Background& its_background);

  /// `handler(argument, work_done_token, reply)` answers now or later.
  template <class Params, class Result, class Handler>
  void command(messages::Command<Params, Result> command, Handler handler) {
    command_names_.push_back(command.name);
    commands_.emplace_back([handler](const lsp::CommandCall& call, const SharedReply& reply) {
      Params argument;
      if constexpr (!std::is_same_v<Params, messages::NoParams>)
        decode(call.params->field("arguments").element(0), argument);
      handler(argument, call.work_done_token, reply);
    });
  }
  [[nodiscard]] const std::vector<std::string_view>& command_names() const { return command_names_; }

  /// Shows the message, unless the client has a panel that says as much.
  void tell(const lsp::Message& message);
  /// Throws UserError if nothing may be built or run.
  void require_trust() const;

  EventLoop& loop;
  Transport& transport;
  Router& router;
  Background& background;
  lsp::InitializeParams abilities;
  /// The daemon is on its way out, so nothing more should start.
  bool is_leaving = false;
  /// What cancels each piece of work whose progress is shown, by its token.
  std::map<std::string, std::function<void()>> cancellers;
  std::size_t tokens_made = 0;

 private:
  std::vector<std::string_view> command_names_;
  std::vector<std::function<void(const lsp::CommandCall&, const SharedReply&)>> commands_;
};

}  // namespace heaplight::rpc
