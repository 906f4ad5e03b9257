#include "daemon/rpc/reply.h"

#include <fmt/format.h>

#include <cstdio>
#include <stdexcept>

#include "daemon/rpc/transport.h"
#include "protocol/generated/messages_json.h"

namespace heaplight::rpc {
namespace {

ErrorCode code_of(const std::exception& error) {
  if (const auto* fault = dynamic_cast<const ProtocolError*>(&error)) return fault->code();
  if (dynamic_cast<const messages::DecodeError*>(&error) != nullptr) return ErrorCode::invalid_params;
  return dynamic_cast<const UserError*>(&error) != nullptr ? ErrorCode::request_failed : ErrorCode::internal_error;
}

}  // namespace

Reply::~Reply() {
  try {
    if (!is_sent_) fail(std::logic_error("The daemon dropped this request."));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "heaplight: cannot answer a request: %s\n", error.what());
  }
}

void Reply::fail(const std::exception& error) {
  const messages::Note note{messages::NoteLevel::warning, error.what(), next_step_for(error)};
  finish("error", fmt::format(R"({{"code":{},"message":{},"data":{}}})", static_cast<int>(code_of(error)),
                              messages::to_json_text(note.cause + " " + note.next_step), messages::to_json_text(note)));
}

void Reply::cancel() {
  if (on_cancel_) {
    on_cancel_();
  } else {
    fail(ProtocolError(ErrorCode::cancelled, "The request was cancelled.", "Send it again if it is still wanted."));
  }
}

void Reply::finish(std::string_view field, std::string_view json) {
  if (is_sent_.exchange(true)) return;
  stop_.request_stop();
  transport_.send(fmt::format(R"({{"jsonrpc":"2.0","id":{},"{}":{}}})", id_, field, json));
}

}  // namespace heaplight::rpc
