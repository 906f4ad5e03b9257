#include "daemon/rpc/router.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "daemon/rpc/transport.h"
#include "protocol/limits.h"
#include "protocol/nesting.h"
#include "protocol/text.h"

namespace heaplight::rpc {
namespace {

using messages::Json;
using messages::JsonReader;

Json parse(const std::string& body) {
  const TreeSize size = measure_json(body);
  if (size.depth > limits::json_depth) {
    throw UserError(fmt::format("The message is nested more than {} deep.", limits::json_depth), "Send a flatter one.");
  }
  if (size.values > limits::rpc_message_values) {
    throw UserError(fmt::format("The message has more than {} values.", limits::rpc_message_values),
                    "Send a smaller one.");
  }
  const std::string next_step = "Send one JSON object, and its exact size in bytes as Content-Length.";
  try {
    // Some editors send a Latin-1 file's bytes as they are.
    return Json::parse(valid_utf8(body));
  } catch (const Json::parse_error& error) {
    throw UserError(fmt::format("The message is not JSON from byte {} on.", error.byte), next_step);
  } catch (const Json::out_of_range&) {
    throw UserError("The message holds a number that is too large.", next_step);
  }
}

const Json& field_or_null(const Json& message, const char* name) { return JsonReader(message, "").field(name).value(); }

}  // namespace

Router::Router(Transport& transport, Hooks hooks) : transport_(transport), hooks_(std::move(hooks)) {
  notifications_["$/cancelRequest"] = [this](const JsonReader& params) {
    const auto found = unanswered_.find(messages::serialize(params.field("id").value()));
    if (found == unanswered_.end()) return;
    if (const SharedReply reply = found->second.lock()) reply->cancel();
  };
}

void Router::receive(const std::string& body) {
  try {
    dispatch(parse(body));
  } catch (const UserError& error) {
    reject(error);
  } catch (const std::exception& error) {
    Reply(transport_, "null").fail(error);
  }
}

void Router::cancel_all() {
  for (const auto& [id, waiting] : unanswered_) {
    if (const SharedReply reply = waiting.lock()) reply->cancel();
  }
}

void Router::reject(const UserError& error) {
  Reply(transport_, "null").fail(ProtocolError(ErrorCode::parse_error, error.what(), error.next_step()));
}

void Router::send(std::string_view method, std::string_view params, AnswerHandler on_answer) {
  std::string id_field;
  if (on_answer) {
    const std::string id = std::to_string(++calls_made_);
    calls_[id] = std::move(on_answer);
    id_field = fmt::format(R"("id":{},)", id);
  }
  transport_.send(fmt::format(R"({{"jsonrpc":"2.0",{}"method":"{}"{}{}}})", id_field, method,
                              params.empty() ? "" : R"(,"params":)", params));
}

void Router::dispatch(const Json& message) {
  const auto refuse = [&](const std::string& id, const std::string& cause) {
    const char* form = R"(Send one object like {"jsonrpc": "2.0", "id": 1, "method": "NAME", "params": {}}.)";
    Reply(transport_, id).fail(ProtocolError(ErrorCode::invalid_request, cause, form));
  };
  if (!message.is_object()) return refuse("null", "The message is not a JSON object.");
  if (!message.contains("method") && (message.contains("result") || message.contains("error"))) {
    return receive_answer(message);
  }
  const Json& id = field_or_null(message, "id");
  if (!id.is_null() && !id.is_number() && !id.is_string()) return refuse("null", "`id` is not a number or a string.");
  const std::string id_text = messages::serialize(id);
  const Json& method = field_or_null(message, "method");
  if (!method.is_string()) return refuse(id_text, "`method` is missing or not a string.");
  if (field_or_null(message, "jsonrpc") != "2.0") return refuse(id_text, "`jsonrpc` is not \"2.0\".");

  const JsonReader params(field_or_null(message, "params"), "params");
  if (message.contains("id")) {
    receive_request(id_text, method.get<std::string>(), params);
  } else {
    receive_notification(method.get<std::string>(), params);
  }
}

void Router::receive_request(const std::string& id, const std::string& method, const JsonReader& params) {
  const auto reply = std::make_shared<Reply>(transport_, id);
  try {
    hooks_.admit(method);
    const auto handler = requests_.find(method);
    if (handler == requests_.end()) {
      throw ProtocolError(ErrorCode::method_not_found, fmt::format("There is no method `{}`.", method.substr(0, 100)),
                          "Use one from docs/protocol.md, or update Heaplight.");
    }
    handler->second(params, reply);
  } catch (const std::exception& error) {
    reply->fail(error);
  }
  std::erase_if(unanswered_, [](const auto& entry) { return entry.second.expired(); });
  if (!reply->is_sent()) unanswered_[id] = reply;
}

void Router::receive_notification(const std::string& method, const JsonReader& params) {
  // Clients send many notifications that a server never asked for, and the protocol says to ignore them.
  const auto handler = notifications_.find(method);
  if (handler == notifications_.end()) return;
  try {
    hooks_.admit(method);
    handler->second(params);
  } catch (const std::exception& error) {
    hooks_.log(fmt::format("Ignored {}. {} {}", method, error.what(), next_step_for(error)));
  }
}

void Router::receive_answer(const Json& message) {
  const auto call = calls_.extract(messages::serialize(field_or_null(message, "id")));
  if (call.empty()) return;
  const JsonReader result(field_or_null(message, "result"), "result");
  try {
    call.mapped()(field_or_null(message, "error").is_null() ? &result : nullptr);
  } catch (const messages::DecodeError& error) {
    hooks_.log(fmt::format("Ignored an answer. {} {}", error.what(), error.next_step()));
    call.mapped()(nullptr);
  }
}

}  // namespace heaplight::rpc
