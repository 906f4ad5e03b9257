// Tells the client about one live run: its progress, output, questions and end. Only the event loop may use it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "daemon/rpc/event_loop.h"
#include "daemon/rpc/lsp.h"
#include "daemon/rpc/router.h"
#include "daemon/workspace/run.h"

namespace heaplight::rpc {

/// The way to the client, and what it can show.
struct Client {
  EventLoop& loop;
  Transport& transport;
  Router& router;
  lsp::InitializeParams abilities;
};

/// It looks at the run ten times a second, which is all the throttling there is.
class RunReporter : public std::enable_shared_from_this<RunReporter> {
 public:
  RunReporter(Client& client, std::shared_ptr<workspace::Run> run) : client_(client), run_(std::move(run)) {}

  /// Reports progress under the client's token, or else under a new one if the client accepts those.
  void start(const std::optional<lsp::Token>& token);
  /// For a plain client, `closing_message` is shown. The reply comes last.
  void finish(const std::optional<lsp::Message>& closing_message, Reply& reply);
  /// Stops the run if its progress has this token.
  void cancel_progress(const lsp::Token& token);

 private:
  void begin_progress(const lsp::Token& token);
  void tick();
  void send_output(workspace::OutputBuffer::Portion portion);
  void send_changes(const messages::RunInfo& info);
  void ask(const runners::Question& question);

  Client& client_;
  std::shared_ptr<workspace::Run> run_;
  std::optional<lsp::Token> token_;  ///< Present once progress has begun.
  std::string last_progress_;
  std::string last_notice_;
  bool is_finished_ = false;
};

}  // namespace heaplight::rpc
