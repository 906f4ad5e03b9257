#include "daemon/rpc/transport.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <new>
#include <system_error>
#include <utility>

namespace heaplight::rpc {
namespace {

bool should_retry(ssize_t result) { return result < 0 && (errno == EINTR || errno == EAGAIN); }

}  // namespace

Transport::~Transport() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
    changed_.notify_all();
  }
  eventfd_write(wake_reader_, 1);
  if (reader_.joinable()) reader_.join();
  if (writer_.joinable()) writer_.join();
  close(wake_reader_);
}

void Transport::start(Handlers handlers) {
  handlers_ = std::move(handlers);
  wake_reader_ = eventfd(0, EFD_CLOEXEC);
  if (wake_reader_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
  reader_ = std::thread(&Transport::read_input, this);
  writer_ = std::thread(&Transport::write_output, this);
}

void Transport::send(std::string_view body) {
  std::string message = messages::with_framing(body);
  unsent_bytes_ += message.size();
  const std::scoped_lock lock(mutex_);
  unsent_.push_back(std::move(message));
  changed_.notify_all();
}

void Transport::read_input() {
  std::array<char, 64 << 10> buffer{};
  while (!is_closing_) {
    std::array<pollfd, 2> watched{{{input_, POLLIN, 0}, {wake_reader_, POLLIN, 0}}};
    if (poll(watched.data(), watched.size(), -1) < 0 || watched[0].revents == 0) continue;
    const ssize_t size = read(input_, buffer.data(), buffer.size());
    if (should_retry(size)) continue;
    if (size <= 0) break;

    // Reading on only when the loop has caught up keeps a flood in the client's pipe and out of our memory.
    std::unique_lock lock(mutex_);
    is_delivering_ = true;
    loop_.post([this, bytes = std::string(buffer.data(), size)] { deliver(bytes); });
    changed_.wait(lock, [&] { return !is_delivering_ || is_closing_; });
  }
  loop_.post([this] {
    if (unframer_.is_inside_message()) {
      handlers_.on_bad_framing(
          UserError("The input ended within a message.", "Send as many bytes as Content-Length says."));
    }
    handlers_.on_closed();
  });
}

void Transport::deliver(std::string_view bytes) {
  try {
    unframer_.feed(bytes);
    while (const auto item = unframer_.next()) {
      if (const auto* body = std::get_if<std::string>(&*item)) {
        handlers_.on_message(*body);
      } else {
        handlers_.on_bad_framing(std::get<UserError>(*item));
      }
    }
  } catch (const std::bad_alloc& error) {
    unframer_.skip_message();
    handlers_.on_bad_framing(UserError(error.what(), next_step_for(error)));
  }
  const std::scoped_lock lock(mutex_);
  is_delivering_ = false;
  changed_.notify_all();
}

void Transport::write_output() {
  for (bool is_read = true;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !unsent_.empty() || is_closing_; });
    if (unsent_.empty()) return;
    const std::string message = std::move(unsent_.front());
    unsent_.pop_front();
    lock.unlock();
    if (is_read && !write_message(message)) {
      is_read = false;
      loop_.post(handlers_.on_closed);
    }
    unsent_bytes_ -= message.size();
  }
}

bool Transport::write_message(std::string_view bytes) {
  constexpr int patience_ms = 2000;
  while (!bytes.empty()) {
    const bool is_last_chance = is_closing_;
    pollfd room{output_, POLLOUT, 0};
    const int ready = poll(&room, 1, patience_ms);
    if (ready == 0 && is_last_chance) return false;
    if (ready <= 0) continue;
    // No more than a pipe with room is sure to take, or a client that has stopped reading would keep us from exiting.
    const ssize_t size = write(output_, bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF));
    if (should_retry(size)) continue;
    if (size < 0) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

}  // namespace heaplight::rpc
