// Records programs/shop.dart on the real VM.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runners/dart/recording/recording.h"
#include "runners/inquiry.h"
#include "tests/runners/summing_host.h"
#include "tests/support/scratch.h"

namespace heaplight::test {

std::filesystem::path shop_file();
/// The number of its first line that holds the text.
std::uint32_t shop_line(std::string_view text);

struct KeptInquiry : runners::Inquiry {
  explicit KeptInquiry(Question question) : asked(std::move(question)) {}

  [[nodiscard]] const Question& question() const override { return asked; }
  [[nodiscard]] bool is_cancelled() const override { return false; }
  void answer(Answer answer) override { answered = std::move(answer); }
  void refuse(const std::string& cause, const std::string& /*next_step*/) override { refusal = cause; }

  Question asked;
  std::optional<Answer> answered;
  std::string refusal;
};

/// Plays the user. Each step is tried until it returns true, and the run is stopped after the last.
class DartHost : public SummingHost {
 public:
  using Step = std::function<bool()>;

  DartHost() : SummingHost({}) {}

  void emit(const records::Record& record) override;
  std::optional<std::string> take_control() override;
  std::shared_ptr<runners::Inquiry> take_inquiry() override;

  runners::dart::Recorded record(const std::string& what, const runners::dart::Subject& subject = {});

  void then(Step step) { steps_.push_back(std::move(step)); }
  /// Has the program that serves do something, and waits until it has.
  void then_order(const std::string& order);
  void then_press(const std::string& control);
  /// The answer goes to `inquiries`.
  void then_ask(const std::function<runners::Inquiry::Question()>& question);

  [[nodiscard]] std::filesystem::path orders_file() const { return scratch_ / "orders"; }
  [[nodiscard]] std::uint32_t type_named(const std::string& name) const;
  [[nodiscard]] std::int64_t of_type(const std::string& name, const std::string& metric) const;
  /// One line for each census: "reset: 500 live, 0 allocated". An untraced class has "gained" for "allocated".
  [[nodiscard]] std::string history_of(const std::string& type) const;

  records::Header header;
  Words thread_names;
  std::vector<records::Census> censuses;
  std::optional<records::Outcome> outcome;
  std::vector<std::shared_ptr<KeptInquiry>> inquiries;
  int record_count = 0;
  /// Called before each step is tried.
  std::function<void()> on_poll;

 private:
  Scratch scratch_;
  std::deque<Step> steps_;
  std::optional<std::string> control_;
  std::shared_ptr<runners::Inquiry> inquiry_;
};

}  // namespace heaplight::test
