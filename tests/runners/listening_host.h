// A host that keeps what a runner tells it, apart from the records.
#pragma once

#include <string>
#include <vector>

#include "protocol/error.h"
#include "runners/runner.h"

namespace heaplight::test {

struct ListeningHost : runners::RunHost {
  void emit(const records::Record& /*record*/) override {}
  void progress(std::string_view activity) override { hear(activities, std::string(activity) + '\n'); }
  void build_output(std::string_view text) override { hear(built, text); }
  void program_output(std::string_view text) override { hear(printed, text); }

  std::size_t ask(const runners::Question& question) override {
    questions.push_back(question);
    for (std::size_t index = 0; index < question.answers.size(); ++index) {
      if (question.answers[index] == answer) return index;
    }
    throw UserError(question.text, "The test expected no such question.");
  }

  [[nodiscard]] runners::StopLevel stop_level() const override { return level; }
  [[nodiscard]] bool shares_terminal() const override { return false; }

  std::string answer;
  std::string stop_at;  ///< The run is stopped once it has said this, in any way.
  runners::StopLevel stop_with = runners::StopLevel::terminate;

  std::string activities;
  std::string built;
  std::string printed;
  std::vector<runners::Question> questions;
  runners::StopLevel level = runners::StopLevel::none;

 private:
  void hear(std::string& log, std::string_view text) {
    log += text;
    if (!stop_at.empty() && log.find(stop_at) != std::string::npos) level = stop_with;
  }
};

}  // namespace heaplight::test
