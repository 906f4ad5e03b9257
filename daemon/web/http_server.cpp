#include "daemon/web/http_server.h"

#include <fmt/format.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <chrono>
#include <thread>
#include <utility>

#include "protocol/error.h"
#include "protocol/limits.h"

namespace heaplight::web {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

/// A browser sends the cookies of every other program that has served on this host.
constexpr std::uint32_t largest_header_bytes = 64 << 10;
constexpr long most_connections = 256;
/// For sending a request, and again for taking its response. Computing the response may take any time.
constexpr std::chrono::seconds client_patience(30);

/// Lives as long as an operation on its socket, or its Respond, does.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, std::shared_ptr<const HttpServer::Handler> handler)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), handler_(std::move(handler)) {
    parser_.header_limit(largest_header_bytes);
    parser_.body_limit(limits::http_body_bytes);
  }

  void start() {
    close_if_slow();
    // On its own, since reading both at once overlooks the body's limit in some versions of Beast.
    http::async_read_header(socket_, buffer_, parser_, [self = shared_from_this()](error_code error, std::size_t) {
      error ? self->on_request(error) : self->read_body();
    });
  }

 private:
  void read_body() {
    http::async_read(socket_, buffer_, parser_,
                     [self = shared_from_this()](error_code error, std::size_t) { self->on_request(error); });
  }

  void on_request(error_code error) {
    deadline_.cancel();
    wait_for_client_to_leave();
    if (error == http::error::body_limit) return refuse(413, "The request's body is too large.");
    if (error == http::error::header_limit) return refuse(431, "The request's headers are too large.");
    if (error) return refuse(400, "This is not a whole HTTP request.");
    try {
      on_abandoned_ = (*handler_)(take_request(), [self = shared_from_this()](HttpResponse response) {
        asio::post(self->deadline_.get_executor(), [self, response = std::move(response)] { self->send(response); });
      });
    } catch (const std::exception& failure) {
      refuse(500, failure.what());
    }
  }

  HttpRequest take_request() {
    http::request<http::string_body>& message = parser_.get();
    const std::string target(message.target());
    HttpRequest request{.method = std::string(message.method_string()),
                        .path = target.substr(0, target.find('?')),
                        .content_type = std::string(message[http::field::content_type]),
                        .body = std::move(message.body())};
    if (message.count(http::field::host) == 1) request.host = std::string(message[http::field::host]);
    if (message.count(http::field::origin) > 0) request.origin = std::string(message[http::field::origin]);
    return request;
  }

  void refuse(unsigned status, const std::string& cause) { send({status, "text/plain; charset=utf-8", cause + "\n"}); }

  void send(const HttpResponse& response) {
    on_abandoned_ = nullptr;
    response_.result(response.status);
    response_.set(http::field::content_type, response.content_type);
    for (const auto& [name, value] : response.headers) response_.set(name, value);
    response_.keep_alive(false);
    response_.content_length(response.body.size());
    if (parser_.get().method() != http::verb::head) response_.body() = response.body;
    close_if_slow();
    http::async_write(socket_, response_, [self = shared_from_this()](error_code error, std::size_t) {
      std::ignore = self->socket_.shutdown(tcp::socket::shutdown_send, error);
    });
  }

  /// Closing a socket with unread input resets it, and the client would lose the response that says why.
  void wait_for_client_to_leave() {
    socket_.async_read_some(asio::buffer(discarded_), [self = shared_from_this()](error_code error, std::size_t) {
      if (!error) return self->wait_for_client_to_leave();
      if (self->on_abandoned_) self->on_abandoned_();
    });
  }

  void close_if_slow() {
    deadline_.expires_after(client_patience);
    deadline_.async_wait([exchange = weak_from_this()](error_code error) {
      if (const auto self = exchange.lock(); self && !error) std::ignore = self->socket_.close(error);
    });
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  std::shared_ptr<const HttpServer::Handler> handler_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::string_body> parser_;
  http::response<http::string_body> response_;
  HttpServer::OnAbandoned on_abandoned_;
  std::array<char, 4096> discarded_{};
};

}  // namespace

struct HttpServer::State {
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  asio::steady_timer pause{context};
  /// Each exchange holds a share, so the shares count the connections.
  std::shared_ptr<const Handler> handler;

  void accept() {
    acceptor.async_accept([this](error_code error, tcp::socket socket) {
      if (!error) std::make_shared<Exchange>(std::move(socket), handler)->start();
      if (!error && handler.use_count() <= most_connections) return accept();
      accept_when_there_is_room();
    });
  }

  /// New clients wait in the kernel's queue meanwhile.
  void accept_when_there_is_room() {
    pause.expires_after(std::chrono::milliseconds(100));
    pause.async_wait(
        [this](error_code) { handler.use_count() <= most_connections ? accept() : accept_when_there_is_room(); });
  }
};

HttpServer::HttpServer(const LoopbackAddress& address) : state_(std::make_unique<State>()) {
  try {
    state_->acceptor = tcp::acceptor(state_->context, tcp::endpoint(asio::ip::make_address(address.ip), address.port));
  } catch (const boost::system::system_error& error) {
    throw UserError(error.code() == asio::error::address_in_use
                        ? fmt::format("Another program is listening on {}.", address.authority())
                        : fmt::format("Cannot listen on {}: {}.", address.authority(), error.code().message()),
                    "Choose another port, or leave --http out to get a free one.");
  }
}

HttpServer::~HttpServer() = default;

LoopbackAddress HttpServer::address() const {
  const tcp::endpoint endpoint = state_->acceptor.local_endpoint();
  return {endpoint.address().to_string(), endpoint.port()};
}

void HttpServer::serve_during(Handler handler, const std::function<void()>& wait) {
  state_->handler = std::make_shared<const Handler>(std::move(handler));
  state_->accept();
  const std::jthread thread([&context = state_->context](const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [&] { context.stop(); });
    context.run();
  });
  wait();
}

}  // namespace heaplight::web
