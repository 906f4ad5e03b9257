#include "daemon/rpc/background.h"

namespace heaplight::rpc {

void Background::in_pool(const SharedReply& reply, Job job, EventLoop::Task on_failure) {
  hold();
  loop_.post_to_pool([this, reply, job = std::move(job), on_failure = std::move(on_failure)] {
    loop_.post([this, reply, next = attempt(reply, job, on_failure)] { conclude(reply, next); });
  });
}

void Background::in_thread(const SharedReply& reply, Job job, EventLoop::Task on_failure) {
  const auto thread = threads_.emplace(threads_.end());
  *thread = std::jthread([this, thread, reply, job = std::move(job), on_failure = std::move(on_failure)] {
    loop_.post([this, thread, reply, next = attempt(reply, job, on_failure)] {
      threads_.erase(thread);
      conclude(reply, next);
    });
  });
  hold();
}

void Background::release() {
  if (--held_ == 0) hooks_.on_idle();
}

EventLoop::Task Background::attempt(const SharedReply& reply, const Job& job, const EventLoop::Task& on_failure) const {
  try {
    return reply && reply->is_sent() ? on_failure : job();
  } catch (const std::exception& error) {
    if (reply) {
      reply->fail(error);
    } else {
      hooks_.log(error.what());
    }
    return on_failure;
  }
}

void Background::conclude(const SharedReply& reply, const EventLoop::Task& next) {
  try {
    if (next) next();
  } catch (const std::exception& error) {
    if (reply) {
      reply->fail(error);
    } else {
      hooks_.log(error.what());
    }
  }
  release();
}

}  // namespace heaplight::rpc
