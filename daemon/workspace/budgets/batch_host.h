// Hosts one of many runs that nobody watches.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "daemon/workspace/output_buffer.h"
#include "daemon/workspace/recording.h"
#include "protocol/error.h"
#include "runners/runner.h"

namespace heaplight::workspace {

/// The steps of a build that have failed, which are not tried again: fifty tests would wait for one compiler error
/// fifty times. Any thread may use it.
class FailedSteps {
 public:
  void add(const std::string& step, const UserError& error);
  void throw_if_failed(const std::string& step) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, UserError> errors_;
};

class BatchHost : public runners::RunHost {
 public:
  /// A listing has no recording.
  BatchHost(const runners::Launch& launch, FailedSteps& failed_steps, std::function<runners::StopLevel()> stop_level,
            Recording* recording = nullptr);

  void emit(const records::Record& record) override;
  /// Throws the error of a step that has failed for another run.
  void progress(std::string_view activity) override;
  void build_output(std::string_view text) override;
  void program_output(std::string_view text) override { output_.append(text); }
  std::size_t ask(const runners::Question& question) override;
  [[nodiscard]] runners::StopLevel stop_level() const override { return stop_level_(); }
  [[nodiscard]] bool shares_terminal() const override { return false; }

  /// Takes note of what the runner threw, and returns it as a note.
  messages::Note fail(const std::exception& error);
  /// What the last step printed, whether it was the build or the test.
  std::string take_output() { return output_.take(OutputBuffer::Portion::everything); }

 private:
  static constexpr std::size_t kept_bytes_at_each_end = 32 << 10;

  std::string build_;  ///< Tells apart steps of one name.
  std::string step_;
  bool is_step_of_build_ = false;
  FailedSteps& failed_steps_;
  std::function<runners::StopLevel()> stop_level_;
  Recording* recording_;
  OutputBuffer output_{kept_bytes_at_each_end};
};

/// For a host that has nobody to ask. `reason` is the start of a sentence.
UserError unanswered(const runners::Question& question, std::string_view reason);

}  // namespace heaplight::workspace
