#include "runners/counting/agent/runner_link.h"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

// These are raw system calls because libc's wrappers are cancellation points, and `malloc` must not be one.

namespace heaplight::agent {
namespace {

constexpr std::size_t name_size = std::string_view(link_variable).size() + 1;
std::array<char, name_size + 2 * link_part_size + 1> assignment;
std::atomic<bool> found;

template <class... Arguments>
long call_until_done(long number, Arguments... arguments) {
  long result = 0;
  do {
    result = syscall(number, arguments...);
  } while (result < 0 && errno == EINTR);
  return result;
}

bool send_all(int socket, const void* data, std::size_t size) {
  const char* next = static_cast<const char*>(data);
  for (const char* end = next + size; next < end;) {
    const long sent = call_until_done(SYS_sendto, socket, next, end - next, MSG_NOSIGNAL, nullptr, 0);
    if (sent <= 0) return false;
    next += sent;
  }
  return true;
}

}  // namespace

bool find_runner() {
  if (found.load()) return true;
  // Not getenv: shells replace it with one that allocates.
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.size() == assignment.size() - 1 && text.starts_with(link_variable) && text[name_size - 1] == '=') {
      std::memcpy(assignment.data(), text.data(), text.size());
      found.store(true);
      return true;
    }
  }
  return false;
}

const char* link_assignment() { return assignment.data(); }

Answer::Answer(Question question, std::string_view text) : saved_errno_(errno) {
  if (!found.load()) return;
  sockaddr_un address{.sun_family = AF_UNIX};
  std::memcpy(&address.sun_path[1], &assignment[name_size], link_part_size);
  question.text_size = static_cast<std::uint32_t>(text.size());
  std::memcpy(question.token.data(), &assignment[name_size + link_part_size], link_part_size);

  socket_ = static_cast<int>(syscall(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (socket_ < 0) return;
  if (call_until_done(SYS_connect, socket_, &address, offsetof(sockaddr_un, sun_path) + 1 + link_part_size) != 0 ||
      !send_all(socket_, &question, sizeof question) || !send_all(socket_, text.data(), text.size())) {
    syscall(SYS_close, socket_);
    socket_ = -1;
  }
}

Answer::~Answer() {
  if (socket_ >= 0) syscall(SYS_close, socket_);
  if (descriptor_ >= 0) syscall(SYS_close, descriptor_);
  errno = saved_errno_;
}

bool Answer::read(std::span<std::uint64_t> words) {
  if (socket_ < 0) return false;
  for (std::span<std::byte> rest = std::as_writable_bytes(words); !rest.empty();) {
    iovec part{rest.data(), rest.size()};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{.msg_iov = &part, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    const long received = call_until_done(SYS_recvmsg, socket_, &message, MSG_CMSG_CLOEXEC);
    if (received <= 0) return false;
    if (const cmsghdr* attached = CMSG_FIRSTHDR(&message); attached != nullptr && attached->cmsg_type == SCM_RIGHTS) {
      std::memcpy(&descriptor_, CMSG_DATA(attached), sizeof descriptor_);
    }
    rest = rest.subspan(static_cast<std::size_t>(received));
  }
  return true;
}

}  // namespace heaplight::agent
