#include "daemon/rpc/event_loop.h"

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>
#include <thread>
#include <utility>

namespace heaplight::rpc {

namespace asio = boost::asio;

struct EventLoop::State {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running{context.get_executor()};
  asio::signal_set signals{context};
  // At least three, so that a code lens need not wait behind the two views that a panel shows.
  asio::thread_pool pool{std::clamp(std::thread::hardware_concurrency(), 3U, 6U)};

  void wait_for_signal(const Task& task) {
    signals.async_wait([this, task](const boost::system::error_code& error, int /*signal*/) {
      if (error) return;
      wait_for_signal(task);
      task();
    });
  }
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::run() {
  state_->context.run();
  state_->pool.join();
}

void EventLoop::stop() { state_->context.stop(); }

void EventLoop::post(Task task) { asio::post(state_->context, std::move(task)); }

void EventLoop::post_after(std::chrono::milliseconds delay, Task task) {
  auto timer = std::make_shared<asio::steady_timer>(state_->context, delay);
  timer->async_wait([timer, task = std::move(task)](const boost::system::error_code& error) {
    if (!error) task();
  });
}

void EventLoop::post_to_pool(Task task) { asio::post(state_->pool, std::move(task)); }

void EventLoop::on_stop_signal(const Task& task) {
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) state_->signals.add(signal);
  state_->wait_for_signal(task);
}

}  // namespace heaplight::rpc
