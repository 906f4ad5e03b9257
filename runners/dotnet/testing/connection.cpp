#include "runners/dotnet/testing/connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "protocol/error.h"

namespace heaplight::runners::dotnet {

Connection::Connection() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* any_address = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_.get(), any_address, size) != 0 || listen(socket_.get(), 1) != 0 ||
      getsockname(socket_.get(), any_address, &size) != 0) {
    throw UserError(std::string("Cannot listen on 127.0.0.1: ") + std::strerror(errno) + '.',
                    ".NET's test platforms need the loopback interface, so bring it up.");
  }
  port_ = ntohs(address.sin_port);
}

void Connection::await(short events) const {
  constexpr int step_ms = 20;
  while (true) {
    const bool is_last_look = stop_.stop_requested();
    pollfd event{socket_.get(), events, 0};
    if (poll(&event, 1, is_last_look ? 0 : step_ms) > 0) return;
    if (is_last_look) throw Disconnected();
  }
}

void Connection::accept(std::stop_token stop) {
  stop_ = std::move(stop);
  await(POLLIN);
  socket_ = Descriptor(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (!socket_) throw Disconnected();
  const int on = 1;
  setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

void Connection::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    await(POLLOUT);
    const ssize_t size = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (size <= 0) throw Disconnected();
    bytes.remove_prefix(static_cast<std::size_t>(size));
  }
}

std::string Connection::receive() const {
  await(POLLIN);
  std::string bytes(1 << 16, '\0');
  const ssize_t size = recv(socket_.get(), bytes.data(), bytes.size(), 0);
  if (size <= 0) throw Disconnected();
  bytes.resize(static_cast<std::size_t>(size));
  return bytes;
}

}  // namespace heaplight::runners::dotnet
