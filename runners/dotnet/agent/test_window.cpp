#include "runners/dotnet/agent/test_window.h"

#include <bit>
#include <utility>

namespace heaplight::agent::dotnet {

void TestWindow::begin(const TestHook& hook) {
  notice_completed_tasks();
  const std::scoped_lock lock(mutex_);
  if (endless_ != nullptr) finish(*std::exchange(endless_, nullptr));
  ++running_;
  if (hook.kind == TestHook::Kind::test) ++tables_.managed.header->tests_begun;
  change_to(State::open);
}

void TestWindow::end(const TestHook& hook) {
  const std::scoped_lock lock(mutex_);
  finish(hook);
}

void TestWindow::end_with(const TestHook& hook, std::uintptr_t task) {
  std::unique_lock lock(mutex_);
  const auto unused = static_cast<std::size_t>(std::countr_one(waiting_.load()));
  if (unused == tasks_.size() || !is_task(task)) {
    lock.unlock();
    end_later(hook);
    return;
  }
  tasks_[unused].hook = &hook;
  tasks_[unused].task = task;
  waiting_ |= std::uint64_t{1} << unused;
  lock.unlock();
  notice_completed_tasks();
}

void TestWindow::end_later(const TestHook& hook) {
  const std::scoped_lock lock(mutex_);
  tables_.managed.header->has_open_end = 1;
  if (const TestHook* const earlier = std::exchange(endless_, &hook)) finish(*earlier);
}

void TestWindow::end_process() {
  const std::scoped_lock lock(mutex_);
  if (endless_ != nullptr) finish(*std::exchange(endless_, nullptr));
}

void TestWindow::follow_tasks(Survivors& survivors) {
  const std::scoped_lock lock(mutex_);
  for (Waiting& waiting : tasks_) {
    if (waiting.task == 0) continue;
    waiting.task = survivors.new_address(waiting.task);
    if (waiting.task == 0) finish(waiting);
  }
}

void TestWindow::notice_completed_tasks() {
  // Faulted, Canceled and RanToCompletion.
  constexpr std::uint32_t completed = 0x20'0000 | 0x40'0000 | 0x100'0000;
  for (std::uint64_t rest = waiting_; rest != 0; rest &= rest - 1) {
    Waiting& waiting = tasks_[static_cast<std::size_t>(std::countr_zero(rest))];
    const std::uintptr_t task = waiting.task;
    if (task == 0 || (*reinterpret_cast<std::atomic<std::uint32_t>*>(task + task_state_offset_) & completed) == 0) {
      continue;
    }
    const std::scoped_lock lock(mutex_);
    if (waiting.task == task) finish(waiting);
  }
}

bool TestWindow::is_task(std::uintptr_t object) {
  // Task derives from Object.
  ClassId type = runtime_.class_of(object);
  for (ClassId parent = runtime_.shape_of(type).parent; parent != ClassId::none;) {
    const ClassId grandparent = runtime_.shape_of(parent).parent;
    if (grandparent != ClassId::none) type = parent;
    parent = grandparent;
  }
  if (task_class_ == ClassId::none) {
    time_.off_the_clock([&] { task_state_offset_ = runtime_.field_offset(type, u"m_stateFlags"); });
    if (task_state_offset_ != 0) task_class_ = type;
  }
  return type == task_class_;
}

void TestWindow::finish(const TestHook& hook) {
  if (hook.kind == TestHook::Kind::test) ++tables_.managed.header->tests_ended;
  if (--running_ == 0) change_to(hook.is_followed != 0 ? State::between_hooks : State::closed);
}

void TestWindow::finish(Waiting& waiting) {
  waiting.task = 0;
  waiting_ &= ~(std::uint64_t{1} << (&waiting - tasks_.data()));
  finish(*waiting.hook);
}

void TestWindow::change_to(State state) {
  const bool was_closed = state_ == State::closed;
  if (was_closed && state != State::closed) time_.run_clock();
  state_ = state;
  if (!was_closed && state == State::closed) time_.stop_clock();
}

}  // namespace heaplight::agent::dotnet
