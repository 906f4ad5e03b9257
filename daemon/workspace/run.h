// A run of the daemon, live or stored. A live one works on a thread of its own and leaves what it has
// to say here, so whoever reports it decides the pace. Any thread may call any method.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "daemon/profile/builder.h"
#include "daemon/workspace/output_buffer.h"
#include "daemon/workspace/tests.h"
#include "protocol/generated/messages.h"
#include "runners/runner.h"

namespace heaplight::workspace {

class PendingInquiry;
class Recording;

/// How a live run is to be recorded.
struct RunSetup {
  profile::SourcePathMap source_path;
  std::vector<std::string> folders;  ///< The workspace's, where its settings may be.
  bool starts_paused = false;
  bool is_rerun = false;
  AskedSettings editor_settings;  ///< May be empty.
};

/// What a test's history and settings say of one of its runs.
struct Standing {
  bool is_pinned = false;
  std::vector<messages::Baseline> baselines;
  std::vector<messages::Overrun> overruns;
};

class Run : private runners::RunHost {
 public:
  /// A run that has not started.
  Run(std::string id, std::string title);
  /// A run from a file.
  Run(std::string id, std::shared_ptr<const profile::Profile> profile, std::string path);
  /// Kills a live run and waits for it.
  ~Run() override;
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  /// `on_end` is called on the run's thread, once the run has ended in whatever way.
  void start(TestChoice choice, RunSetup setup, std::function<void()> on_end);
  /// For work that emits the records of something other than a test.
  void start(std::function<void(runners::RunHost&)> work, RunSetup setup, std::function<void()> on_end);
  /// For work that needs a runner's host and records nothing. What it throws becomes the run's error.
  void start(std::function<void(runners::RunHost&)> work, std::function<void()> on_end);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] messages::RunInfo info() const;
  [[nodiscard]] bool has_ended() const;
  [[nodiscard]] bool has_profile() const;
  /// Empty if it is of no test, or the test is not known yet.
  [[nodiscard]] std::string test_id() const;
  /// Throws UserError if there is none, yet or at all.
  [[nodiscard]] std::shared_ptr<const profile::Profile> profile() const;

  void set_standing(Standing standing);
  /// The ids of all watched tests.
  void set_watched(std::set<std::string> test_ids);

  std::string take_output(OutputBuffer::Portion portion);
  /// The run waits from when it has a question until it is answered or stopped.
  std::optional<runners::Question> take_question();
  /// No index declines, which cancels the run.
  void answer(std::optional<std::size_t> index);

  /// Its project's root, if this process made the run: what a file says of that is not to be trusted.
  [[nodiscard]] std::optional<std::string> trusted_folder() const;

  /// Passes one of the profile's controls to the runner. Throws UserError if the run cannot take it now.
  void control(const std::string& name);
  /// Throws UserError unless the run can take an inquiry now.
  void require_live_program() const;
  /// Passes it to the runner; a type in it is the profile's id. It is dropped if the run ends first.
  void inquire(std::shared_ptr<PendingInquiry> inquiry);
  /// Asks the run to end, and keeps the profile so far.
  void stop();
  /// Stops it, or if that has been asked already, kills it.
  void stop_or_kill();
  /// Stops it, and leaves neither a profile nor a file, unless it ends by itself first.
  void abandon();

 private:
  void emit(const records::Record& record) override;
  void progress(std::string_view activity) override;
  void build_output(std::string_view text) override { program_output(text); }
  void program_output(std::string_view text) override;
  std::size_t ask(const runners::Question& question) override;
  [[nodiscard]] runners::StopLevel stop_level() const override { return stop_level_; }
  std::optional<std::string> take_control() override;
  std::shared_ptr<runners::Inquiry> take_inquiry() override;
  [[nodiscard]] bool shares_terminal() const override { return false; }

  void profile_test(TestChoice choice, const RunSetup& setup);
  void publish_profile();
  void discard_profile();
  void end(std::optional<messages::Note> error);
  void raise_stop_level(runners::StopLevel level);

  const std::string id_;
  std::unique_ptr<Recording> recording_;  ///< Only the run's thread uses it.
  std::atomic<runners::StopLevel> stop_level_ = runners::StopLevel::none;
  std::atomic<bool> is_abandoned_ = false;
  std::thread thread_;

  mutable std::mutex mutex_;  ///< Guards everything below.
  std::string title_;
  std::optional<messages::SourceLine> test_;
  std::string test_id_;
  std::set<std::string> watched_;
  std::optional<Standing> standing_;
  std::string activity_;
  std::optional<std::string> path_;
  std::shared_ptr<const profile::Profile> profile_;
  std::int64_t revision_ = 0;
  std::optional<messages::Note> error_;
  bool has_ended_ = false;
  bool is_stored_ = false;
  bool is_rerun_ = false;
  bool is_paused_ = false;  ///< Once the runner has taken every control.
  std::deque<std::string> controls_;
  std::deque<std::shared_ptr<PendingInquiry>> inquiries_;
  OutputBuffer output_;
  std::optional<runners::Question> question_;
  bool is_asking_ = false;
  std::optional<std::size_t> answer_;
  std::condition_variable answered_;
};

}  // namespace heaplight::workspace
