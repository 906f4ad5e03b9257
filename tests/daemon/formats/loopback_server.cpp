#include "tests/daemon/formats/loopback_server.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <stdexcept>
#include <utility>
#include <vector>

namespace heaplight::test {
namespace {

using runners::Descriptor;

void serve(int listener, const LoopbackServer::Answer& answer) {
  std::vector<Descriptor> silent;
  while (Descriptor connection{accept4(listener, nullptr, nullptr, SOCK_CLOEXEC)}) {
    std::string request;
    for (char byte = 0; !request.ends_with("\r\n\r\n") && recv(connection.get(), &byte, 1, 0) == 1;) request += byte;
    if (const std::optional<std::string> bytes = answer(request)) {
      send(connection.get(), bytes->data(), bytes->size(), MSG_NOSIGNAL);
    } else {
      silent.push_back(std::move(connection));
    }
  }
}

}  // namespace

LoopbackServer::LoopbackServer(Answer answer) : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* const generic = reinterpret_cast<sockaddr*>(&place);
  socklen_t size = sizeof(place);
  if (bind(listener_.get(), generic, size) != 0 || (answer && listen(listener_.get(), 8) != 0) ||
      getsockname(listener_.get(), generic, &size) != 0) {
    throw std::runtime_error("Cannot listen on loopback.");
  }
  address_ = fmt::format("127.0.0.1:{}", ntohs(place.sin_port));
  thread_ = std::thread(serve, listener_.get(), std::move(answer));
}

LoopbackServer::~LoopbackServer() {
  shutdown(listener_.get(), SHUT_RDWR);
  thread_.join();
}

std::string http_answer(int status, const std::string& body, const std::string& headers) {
  return fmt::format("HTTP/1.1 {} Status\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}", status, body.size(),
                     headers, body);
}

}  // namespace heaplight::test
