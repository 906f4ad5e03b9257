// Work that would keep the event loop waiting, counted so that the daemon can wait for it before it exits.
// Only the event loop may use it.
#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <string>
#include <thread>
#include <utility>

#include "daemon/rpc/event_loop.h"
#include "daemon/rpc/reply.h"

namespace heaplight::rpc {

class Background {
 public:
  /// It runs on another thread, and returns what the loop is to do next, or nothing.
  using Job = std::function<EventLoop::Task()>;

  struct Hooks {
    std::function<void()> on_idle;
    /// For what a job without a request throws.
    std::function<void(const std::string& text)> log;
  };

  Background(EventLoop& loop, Hooks hooks) : loop_(loop), hooks_(std::move(hooks)) {}

  /// Skips the job if its request, which may be null, is cancelled first. What it throws becomes the answer, and
  /// then the loop runs `on_failure`.
  void in_pool(const SharedReply& reply, Job job, EventLoop::Task on_failure = nullptr);
  /// For a job that waits for other programs, which would starve the pool.
  void in_thread(const SharedReply& reply, Job job, EventLoop::Task on_failure = nullptr);

  /// Answers with what `compute` returns.
  template <class Compute>
  void answer(const SharedReply& reply, Compute compute) {
    in_pool(reply, [reply, compute = std::move(compute)] {
      reply->send(compute());
      return nullptr;
    });
  }

  /// For work that has a thread already.
  void hold() { ++held_; }
  void release();
  [[nodiscard]] bool is_idle() const { return held_ == 0; }

 private:
  EventLoop::Task attempt(const SharedReply& reply, const Job& job, const EventLoop::Task& on_failure) const;
  void conclude(const SharedReply& reply, const EventLoop::Task& next);

  EventLoop& loop_;
  Hooks hooks_;
  std::size_t held_ = 0;
  std::list<std::jthread> threads_;
};

}  // namespace heaplight::rpc
