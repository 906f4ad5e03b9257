#include "daemon/rpc/client.h"

namespace heaplight::rpc {

Client::Client(EventLoop& event_loop, Transport& its_transport, Router& its_router, Background& its_background)
    : loop(event_loop), transport(its_transport), router(its_router), background(its_background) {
  router.request(lsp::execute_command, [this](const lsp::CommandCall& call, const SharedReply& reply) {
    commands_[call.params->field("command").one_of(command_names_)](call, reply);
  });
  router.notification(lsp::cancel_progress, [this](const lsp::TokenParams& params) {
    if (const auto found = cancellers.find(params.token.json); found != cancellers.end()) found->second();
  });
}

void Client::tell(const lsp::Message& message) {
  if (!abilities.has_panel) router.notify(lsp::show_message, message);
}

void Client::require_trust() const {
  if (is_leaving) throw ProtocolError(ErrorCode::invalid_request, "The daemon is shutting down.", "Start a new one.");
  if (abilities.is_trusted) return;
  throw UserError("This workspace is not trusted, so Heaplight builds and runs nothing in it.",
                  "Trust it in your editor, if you trust its authors.");
}

}  // namespace heaplight::rpc
