#include "runners/counting/recording/question_socket.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstring>
#include <exception>
#include <random>
#include <span>
#include <system_error>
#include <utility>

#include "protocol/error.h"

namespace heaplight::runners {
namespace {

std::string random_text(std::string prefix) {
  std::random_device random;
  while (prefix.size() < agent::link_part_size) prefix += fmt::format("{:08x}", random());
  return prefix.substr(0, agent::link_part_size);
}

void send_answer(int socket, const AgentAnswer& answer) {
  // A process that is suspended must not hold up the others for good.
  const timeval patience{.tv_sec = 5};
  setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);

  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  iovec part{};
  msghdr message{.msg_iov = &part, .msg_iovlen = 1};
  if (answer.descriptor) {
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    cmsghdr* const attached = CMSG_FIRSTHDR(&message);
    attached->cmsg_level = SOL_SOCKET;
    attached->cmsg_type = SCM_RIGHTS;
    attached->cmsg_len = CMSG_LEN(sizeof(int));
    const int number = answer.descriptor.get();
    std::memcpy(CMSG_DATA(attached), &number, sizeof number);
  }
  for (auto rest = std::as_bytes(std::span(answer.words)); !rest.empty();) {
    part = {const_cast<std::byte*>(rest.data()), rest.size()};
    const ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent <= 0) return;
    rest = rest.subspan(static_cast<std::size_t>(sent));
    message.msg_control = nullptr;
    message.msg_controllen = 0;
  }
}

}  // namespace

QuestionSocket::QuestionSocket(Handler handler, Notes& notes)
    : handler_(std::move(handler)),
      notes_(notes),
      name_(random_text("heaplight-")),
      token_(random_text("")),
      listener_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)),
      stop_event_(eventfd(0, EFD_CLOEXEC)) {
  // An abstract name leaves no file behind, however Heaplight ends.
  sockaddr_un address{.sun_family = AF_UNIX};
  name_.copy(&address.sun_path[1], name_.size());
  const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + name_.size());
  if (!listener_ || !stop_event_ || bind(listener_.get(), reinterpret_cast<sockaddr*>(&address), length) != 0 ||
      listen(listener_.get(), SOMAXCONN) != 0) {
    throw UserError(
        fmt::format("Cannot open a local socket for the agent: {}.", std::generic_category().message(errno)),
        "Raise the limit on open files, or allow Unix sockets in this sandbox, and run again.");
  }
  thread_ = std::thread([this] { serve(); });
}

QuestionSocket::~QuestionSocket() {
  eventfd_write(stop_event_.get(), 1);
  thread_.join();
}

void QuestionSocket::serve() {
  constexpr std::size_t most_connections = 256;
  std::vector<Connection> connections;
  while (true) {
    std::vector<pollfd> watched{{stop_event_.get(), POLLIN}, {listener_.get(), POLLIN}};
    for (const Connection& connection : connections) watched.push_back({connection.socket.get(), POLLIN});
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    if (watched[0].revents != 0) return;
    if (watched[1].revents != 0) {
      if (Descriptor accepted{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
        // An agent speaks at once, so the oldest of so many is not one.
        if (connections.size() == most_connections) connections.erase(connections.begin());
        connections.push_back({std::move(accepted)});
      } else if (errno == EMFILE || errno == ENFILE) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
    }
    for (Connection& connection : connections) {
      if (!receive(connection)) connection.socket.reset();
    }
    std::erase_if(connections, [](const Connection& connection) { return !connection.socket; });
  }
}

bool QuestionSocket::receive(Connection& connection) {
  const int socket = connection.socket.get();
  std::array<char, sizeof(agent::Question) + PATH_MAX> buffer;
  const ssize_t size = recv(socket, buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (size <= 0) return size < 0 && (errno == EAGAIN || errno == EINTR);
  connection.received.append(buffer.data(), static_cast<std::size_t>(size));

  agent::Question question{};
  if (connection.received.size() < sizeof question) return true;
  std::memcpy(&question, connection.received.data(), sizeof question);
  if (std::string_view(question.token.data(), question.token.size()) != token_ || question.text_size > PATH_MAX) {
    return false;
  }
  if (connection.received.size() < sizeof question + question.text_size) return true;

  ucred peer{};
  socklen_t peer_size = sizeof peer;
  getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size);
  send_answer(socket, answer({question.topic, question.process, question.argument,
                              connection.received.substr(sizeof question, question.text_size),
                              static_cast<std::uint32_t>(peer.pid)}));
  return false;
}

AgentAnswer QuestionSocket::answer(const AgentQuestion& question) {
  try {
    return handler_(question);
  } catch (const std::exception& error) {
    notes_.add_unprofiled_process(error.what());
    return {};
  }
}

}  // namespace heaplight::runners
