// What an editor sends: the framing, the router's checks and the decoding of parameters. No method does anything.
#include <nlohmann/json.hpp>

#include "daemon/rpc/event_loop.h"
#include "daemon/rpc/lsp.h"
#include "daemon/rpc/router.h"
#include "daemon/rpc/transport.h"
#include "protocol/generated/messages_json.h"
#include "protocol/nesting.h"
#include "tests/fuzz/target.h"

namespace heaplight::fuzz {
namespace {

int depth_of(const messages::Json& value) {
  if (!value.is_structured()) return 0;
  int deepest = 0;
  for (const messages::Json& item : value) deepest = std::max(deepest, depth_of(item));
  return deepest + 1;
}

std::vector<std::string> bodies_in(std::string_view bytes, std::size_t piece_size) {
  std::vector<std::string> bodies;
  messages::Unframer unframer;
  for (std::size_t at = 0; at < bytes.size(); at += piece_size) {
    unframer.feed(bytes.substr(at, piece_size));
    while (const auto item = unframer.next()) {
      if (const auto* body = std::get_if<std::string>(&*item)) bodies.push_back(*body);
    }
  }
  return bodies;
}

}  // namespace

bool rpc_messages(std::string_view bytes) {
  std::vector<std::string> bodies = bodies_in(bytes, bytes.size());
  require(bodies == bodies_in(bytes, 7), "messages are the same however the stream is cut");
  // Few changes to a body leave its Content-Length right.
  if (bodies.empty()) bodies.emplace_back(bytes);

  static rpc::EventLoop loop;
  rpc::Transport transport(loop, -1, -1);
  rpc::Router router(transport, {[](std::string_view /*method*/) {}, [](const std::string& /*text*/) {}});
  bool is_decoded = false;
  const auto take = [&](const auto&... /*params*/) { is_decoded = true; };
  const auto serve = [&](const auto&... methods) { (router.request(methods, take), ...); };
  namespace lsp = rpc::lsp;
  serve(lsp::initialize, lsp::inlay_hint, lsp::hover, lsp::execute_command, messages::requests::open,
        messages::requests::flame, messages::requests::callers, messages::requests::timeline);
  router.notification(lsp::did_change, take);
  router.notification(lsp::did_change_folders, take);

  for (const std::string& body : bodies) {
    router.receive(body);
    const auto value = messages::Json::parse(body, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
    require(depth_of(value) <= measure_json(body).depth, "JSON is no deeper than it was measured");
  }
  return is_decoded;
}

}  // namespace heaplight::fuzz
