// The one thread that owns the daemon's state, and a pool for work that would keep it waiting.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace heaplight::rpc {

class EventLoop {
 public:
  using Task = std::function<void()>;

  EventLoop();
  ~EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;

  /// Runs tasks on the calling thread until `stop`, then waits for the pool to finish what it has.
  void run();
  void stop();

  /// Any thread may call it.
  void post(Task task);
  void post_after(std::chrono::milliseconds delay, Task task);
  /// The task runs on another thread, so it must not touch the loop's state.
  void post_to_pool(Task task);
  /// Runs `task` on the loop after each SIGTERM, SIGINT or SIGHUP.
  void on_stop_signal(const Task& task);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::rpc
