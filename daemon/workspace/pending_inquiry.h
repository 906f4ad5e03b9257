// An inquiry on its way to a runner, which makes sure that the asker hears exactly once.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <utility>

#include "protocol/error.h"
#include "runners/inquiry.h"

namespace heaplight::workspace {

/// Its functions are called on any thread.
struct Asker {
  std::stop_token stop;
  std::function<void(runners::Inquiry::Answer)> on_answer;
  std::function<void(const UserError&)> on_failure;
};

/// What to say when there is no program to ask any more.
UserError needs_live_program();

class PendingInquiry final : public runners::Inquiry {
 public:
  PendingInquiry(Question question, Asker asker) : question_(std::move(question)), asker_(std::move(asker)) {}
  ~PendingInquiry() override;
  PendingInquiry(const PendingInquiry&) = delete;
  PendingInquiry& operator=(const PendingInquiry&) = delete;

  /// Null if the question names no type.
  std::uint32_t* type();

  [[nodiscard]] const Question& question() const override { return question_; }
  [[nodiscard]] bool is_cancelled() const override { return asker_.stop.stop_requested(); }
  void answer(Answer answer) override;
  void refuse(const std::string& cause, const std::string& next_step) override;

 private:
  void fail(const UserError& error);

  Question question_;
  Asker asker_;
  bool is_settled_ = false;
};

}  // namespace heaplight::workspace
