#include "runners/dart/service/web_socket.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket.hpp>
#include <deque>
#include <tuple>
#include <utility>

#include "protocol/limits.h"

namespace heaplight::runners::dart {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;

struct WebSocket::State {
  ServiceAddress address;
  asio::io_context context{1};
  tcp::resolver resolver{context};
  websocket::stream<tcp::socket, false> stream{context};
  websocket::response_type response;
  boost::beast::flat_buffer buffer;
  std::deque<std::string> outgoing, incoming;
  bool has_opened = false;
  std::optional<Failure> failure;

  bool fails(const error_code& error) {
    if (error && !failure) failure = {error.message()};
    return failure.has_value();
  }

  void connect() {
    resolver.async_resolve(address.host, address.port, [this](const error_code& error, const auto& endpoints) {
      if (fails(error)) return;
      asio::async_connect(stream.next_layer(), endpoints, [this](const error_code& refusal, const tcp::endpoint&) {
        if (!fails(refusal)) shake_hands();
      });
    });
  }

  void shake_hands() {
    error_code ignored;
    std::ignore = stream.next_layer().set_option(tcp::no_delay(true), ignored);
    stream.read_message_max(limits::web_socket_message_bytes);
    stream.async_handshake(response, address.authority(), address.path, [this](const error_code& error) {
      if (error == websocket::error::upgrade_declined) {
        failure = {error.message(), response.result_int(), std::string(response[boost::beast::http::field::location])};
      }
      if (fails(error)) return;
      has_opened = true;
      read();
      if (!outgoing.empty()) write();
    });
  }

  void read() {
    stream.async_read(buffer, [this](const error_code& error, std::size_t size) {
      if (error) return static_cast<void>(fails(error));
      incoming.emplace_back(static_cast<const char*>(buffer.data().data()), size);
      buffer.clear();
      read();
    });
  }

  /// A write that fails ends nothing: what the VM sent before it left is still to be read, and then the read fails.
  void write() {
    stream.async_write(asio::buffer(outgoing.front()), [this](const error_code& error, std::size_t /*size*/) {
      if (error) return;
      outgoing.pop_front();
      if (!outgoing.empty()) write();
    });
  }
};

WebSocket::WebSocket(const ServiceAddress& address) : state_(std::make_unique<State>()) {
  state_->address = address;
  state_->connect();
}

WebSocket::~WebSocket() = default;

bool WebSocket::has_opened() const { return state_->has_opened; }

const std::optional<WebSocket::Failure>& WebSocket::failure() const { return state_->failure; }

void WebSocket::send(std::string text) {
  state_->outgoing.push_back(std::move(text));
  if (state_->has_opened && state_->outgoing.size() == 1) state_->write();
  state_->context.poll();
}

std::optional<std::string> WebSocket::receive(std::chrono::milliseconds time) {
  State& state = *state_;
  const auto end = std::chrono::steady_clock::now() + time;
  const bool was_open = state.has_opened;
  if (state.incoming.empty()) state.context.poll();
  while (state.incoming.empty() && !state.failure && state.has_opened == was_open) {
    if (state.context.run_one_until(end) == 0) break;
  }
  if (state.incoming.empty()) return std::nullopt;
  std::string message = std::move(state.incoming.front());
  state.incoming.pop_front();
  return message;
}

}  // namespace heaplight::runners::dart
