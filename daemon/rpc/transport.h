// Carries framed messages over a pair of descriptors. It reads and writes on threads of its own, so the
// loop never waits for a client, and the descriptors may be pipes, sockets, terminals or files.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "daemon/rpc/event_loop.h"
#include "protocol/framing.h"

namespace heaplight::rpc {

class Transport {
 public:
  /// Called on the loop.
  struct Handlers {
    std::function<void(const std::string& body)> on_message;
    std::function<void(const UserError&)> on_bad_framing;
    /// The input has ended, or nobody reads the output any more. It may be called for each.
    std::function<void()> on_closed;
  };

  Transport(EventLoop& loop, int input, int output) : loop_(loop), input_(input), output_(output) {}
  /// Delivers what was sent, unless the client has stopped reading.
  ~Transport();
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  void start(Handlers handlers);

  /// Any thread may call these two.
  void send(std::string_view body);
  /// Whether the client is so far behind that what can wait, should.
  [[nodiscard]] bool is_congested() const { return unsent_bytes_ > 1 << 20; }

 private:
  void read_input();
  void deliver(std::string_view bytes);
  void write_output();
  bool write_message(std::string_view bytes);

  EventLoop& loop_;
  int input_;
  int output_;
  Handlers handlers_;
  messages::Unframer unframer_;  ///< Only the loop uses it.
  std::atomic<std::size_t> unsent_bytes_ = 0;
  std::atomic<bool> is_closing_ = false;
  int wake_reader_ = -1;
  std::thread reader_;
  std::thread writer_;

  std::mutex mutex_;  ///< Guards everything below.
  std::condition_variable changed_;
  std::deque<std::string> unsent_;
  bool is_delivering_ = false;
};

}  // namespace heaplight::rpc
