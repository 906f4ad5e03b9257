#include "daemon/workspace/pending_inquiry.h"

#include <cstdio>

namespace heaplight::workspace {

UserError needs_live_program() {
  return {"This needs the live program, and the run has ended.", "Run it again or attach to it, and ask meanwhile."};
}

PendingInquiry::~PendingInquiry() {
  try {
    fail(needs_live_program());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "heaplight: cannot answer an inquiry: %s\n", error.what());
  }
}

std::uint32_t* PendingInquiry::type() {
  if (auto* instances = std::get_if<runners::InstancesQuestion>(&question_)) return &instances->type;
  auto* order = std::get_if<runners::TraceOrder>(&question_);
  return order != nullptr ? &order->type : nullptr;
}

void PendingInquiry::answer(Answer answer) {
  if (!std::exchange(is_settled_, true)) asker_.on_answer(std::move(answer));
}

void PendingInquiry::refuse(const std::string& cause, const std::string& next_step) { fail({cause, next_step}); }

void PendingInquiry::fail(const UserError& error) {
  if (!std::exchange(is_settled_, true)) asker_.on_failure(error);
}

}  // namespace heaplight::workspace
