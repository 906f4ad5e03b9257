#include "daemon/workspace/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "daemon/views/controls.h"
#include "daemon/views/run_info.h"
#include "daemon/workspace/history/history.h"
#include "daemon/workspace/pending_inquiry.h"
#include "daemon/workspace/recording.h"

namespace heaplight::workspace {

using messages::RunState;
using runners::StopLevel;

namespace {

/// All that tells one standing of a run from another.
std::string gist_of(const Standing& standing) {
  std::string gist = standing.is_pinned ? "pinned" : "";
  for (const messages::Baseline& baseline : standing.baselines) {
    gist += fmt::format(" {}@{}", static_cast<int>(baseline.kind), baseline.start_unix_ms);
  }
  for (const messages::Overrun& overrun : standing.overruns) {
    gist += fmt::format(" {}@{}", overrun.text, overrun.setting ? overrun.setting->line : 0);
  }
  return gist;
}

}  // namespace

Run::Run(std::string id, std::string title) : id_(std::move(id)), title_(std::move(title)) {}

Run::Run(std::string id, std::shared_ptr<const profile::Profile> profile, std::string path)
    : id_(std::move(id)),
      path_(std::move(path)),
      profile_(std::move(profile)),
      revision_(1),
      has_ended_(true),
      is_stored_(true) {
  if (profile_->test) test_id_ = workspace::test_id(profile_->test->file, profile_->title);
}

Run::~Run() {
  raise_stop_level(StopLevel::kill);
  if (thread_.joinable()) thread_.join();
}

void Run::start(TestChoice choice, RunSetup setup, std::function<void()> on_end) {
  is_paused_ = setup.starts_paused;
  if (is_paused_) controls_.emplace_back("stop");
  is_rerun_ = setup.is_rerun;
  if (!choice.name.empty()) {
    test_id_ = workspace::test_id(choice.file, choice.name);
    test_ = {setup.source_path ? setup.source_path(choice.file) : choice.file.string(),
             std::max<std::int64_t>(choice.line, 1)};
  }
  start(
      [this, choice = std::move(choice), setup = std::move(setup)](RunHost& /*host*/) { profile_test(choice, setup); },
      std::move(on_end));
}

void Run::start(std::function<void(RunHost&)> work, RunSetup setup, std::function<void()> on_end) {
  start(
      [this, work = std::move(work), setup = std::move(setup), title = title_](RunHost& host) {
        recording_ = std::make_unique<Recording>(std::nullopt, title, setup.source_path, setup.folders);
        work(host);
      },
      std::move(on_end));
}

void Run::start(std::function<void(RunHost&)> work, std::function<void()> on_end) {
  thread_ = std::thread([this, work = std::move(work), on_end = std::move(on_end)] {
    std::optional<messages::Note> failure;
    try {
      work(*this);
    } catch (const Cancelled&) {
      failure.reset();
    } catch (const std::exception& error) {
      failure = {messages::NoteLevel::warning, error.what(), next_step_for(error)};
    }
    end(std::move(failure));
    on_end();
  });
}

void Run::profile_test(TestChoice choice, const RunSetup& setup) {
  const std::optional<EditorSettings> told =
      setup.editor_settings ? setup.editor_settings([this] { return stop_level_ != StopLevel::none; })
                            : EditorSettings();
  choice.launch.editor_settings = told.value_or(EditorSettings());
  const ChosenTest test = resolve(choice);
  {
    const std::scoped_lock lock(mutex_);
    title_ = test.request.name;
    test_id_ = workspace::test_id(test.request.file, test.request.name);
    test_ = {test.request.file, std::max(test.request.line, 1)};
  }
  recording_ = std::make_unique<Recording>(std::nullopt, test.request.name, setup.source_path, setup.folders);
  if (test.has_unsaved_changes) {
    recording_->warn(fmt::format("{} has unsaved changes, which are not in this run.", choice.file.filename().string()),
                     "Save it and run again.");
  }
  if (!told) {
    recording_->warn("The editor did not tell its settings in time, so the build is without them.",
                     "Run again, or put the build's flags in heaplight.toml.");
  }
  profile_chosen(test, *this);
}

void Run::end(std::optional<messages::Note> error) {
  if (is_abandoned_) {
    error.reset();
    discard_profile();
  }
  // What was recorded before a failure is still worth a look.
  if (error && recording_ && recording_->snapshot()) {
    recording_->warn(std::move(error->cause), std::move(error->next_step));
    error.reset();
    publish_profile();
  }
  recording_.reset();
  // Dropping them, once the lock is released, tells their askers.
  decltype(inquiries_) unanswered;
  const std::scoped_lock lock(mutex_);
  unanswered.swap(inquiries_);
  error_ = std::move(error);
  has_ended_ = true;
}

void Run::discard_profile() {
  if (!recording_) return;
  const std::shared_ptr<const profile::Profile> last = recording_->snapshot();
  if (last && last->outcome && last->outcome->result != messages::RunResult::stopped) return;
  const std::filesystem::path file = recording_->path().value_or("");
  recording_.reset();
  std::error_code ignored;
  std::filesystem::remove(file, ignored);
  const std::scoped_lock lock(mutex_);
  profile_.reset();
  path_.reset();
}

messages::RunInfo Run::info() const {
  const std::scoped_lock lock(mutex_);
  messages::RunInfo info = profile_ ? views::run_info(*profile_) : messages::RunInfo{.title = title_, .test = test_};
  info.run = id_;
  info.revision = revision_;
  info.path = path_;
  info.error = error_;
  if (is_rerun_) info.is_rerun = true;
  if (!test_id_.empty()) {
    info.test_id = test_id_;
    info.is_watched = watched_.contains(test_id_);
  }
  if (standing_) {
    info.is_pinned = standing_->is_pinned;
    info.baselines = standing_->baselines;
    info.overruns = standing_->overruns;
  }
  if (!has_ended_) {
    info.state = profile_ ? RunState::running : RunState::preparing;
    if (!activity_.empty()) info.activity = activity_;
    if (stop_level_ != StopLevel::none) info.activity = "Stopping";
    if (info.knows && profile_->knows_types && std::ranges::count(profile_->controls, "snapshot") > 0) {
      info.knows->snapshots = true;
    }
    if (profile_ && stop_level_ == StopLevel::none) {
      info.controls.emplace();
      info.actions.emplace();
      for (const std::string& control : profile_->controls) {
        if (!views::is_switch(control)) {
          info.actions->push_back(views::action_for(control));
        } else if (control != (is_paused_ ? "stop" : "start")) {
          info.controls->push_back(control);
        }
      }
    }
  } else if (!profile_) {
    info.state = error_ ? RunState::error : RunState::cancelled;
  }
  return info;
}

bool Run::has_ended() const {
  const std::scoped_lock lock(mutex_);
  return has_ended_;
}

bool Run::has_profile() const {
  const std::scoped_lock lock(mutex_);
  return profile_ != nullptr;
}

std::string Run::test_id() const {
  const std::scoped_lock lock(mutex_);
  return test_id_;
}

void Run::set_standing(Standing standing) {
  const std::scoped_lock lock(mutex_);
  if (standing_ && gist_of(*standing_) == gist_of(standing)) return;
  standing_ = std::move(standing);
  ++revision_;
}

void Run::set_watched(std::set<std::string> test_ids) {
  const std::scoped_lock lock(mutex_);
  watched_ = std::move(test_ids);
}

std::shared_ptr<const profile::Profile> Run::profile() const {
  const std::scoped_lock lock(mutex_);
  if (profile_) return profile_;
  if (has_ended_) throw UserError(fmt::format("{} ended without a profile.", title_), "Run it again.");
  throw UserError(fmt::format("{} has no profile yet.", title_), "Wait until it is running.");
}

std::string Run::take_output(OutputBuffer::Portion portion) {
  const std::scoped_lock lock(mutex_);
  return output_.take(portion);
}

std::optional<runners::Question> Run::take_question() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(question_, std::nullopt);
}

void Run::answer(std::optional<std::size_t> index) {
  const std::scoped_lock lock(mutex_);
  answer_ = index;
  is_asking_ = false;
  answered_.notify_all();
}

std::optional<std::string> Run::trusted_folder() const {
  const std::scoped_lock lock(mutex_);
  if (is_stored_ || !profile_ || profile_->project_root.empty()) return std::nullopt;
  return profile_->project_root;
}

void Run::control(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (has_ended_ || !profile_) {
    throw UserError(fmt::format("{} is not running.", profile_ ? profile_->title : title_),
                    "Use a control while its run is running.");
  }
  if (std::ranges::count(profile_->controls, name) == 0) {
    throw UserError(fmt::format("This run has no control `{}`.", name),
                    "Use one from the run's `controls` or `actions`.");
  }
  if (name == (is_paused_ ? "stop" : "start")) return;
  if (views::is_switch(name)) {
    is_paused_ = !is_paused_;
  } else if (std::ranges::count(controls_, name) > 0) {
    // An impatient user's clicks would each cost the program a collection.
    return;
  }
  controls_.push_back(name);
  ++revision_;
}

std::optional<std::string> Run::take_control() {
  const std::scoped_lock lock(mutex_);
  if (controls_.empty()) return std::nullopt;
  std::string oldest = std::move(controls_.front());
  controls_.pop_front();
  return oldest;
}

void Run::require_live_program() const {
  const std::shared_ptr<const profile::Profile> so_far = profile();
  if (!so_far->knows_instances) {
    throw UserError(fmt::format("The runtime of {} cannot be asked about its objects.", so_far->title),
                    "Use the types view to see where each type is allocated.");
  }
  if (has_ended()) throw needs_live_program();
}

void Run::inquire(std::shared_ptr<PendingInquiry> inquiry) {
  const std::scoped_lock lock(mutex_);
  if (has_ended_) return;
  std::erase_if(inquiries_, [](const auto& waiting) { return waiting->is_cancelled(); });
  inquiries_.push_back(std::move(inquiry));
}

std::shared_ptr<runners::Inquiry> Run::take_inquiry() {
  const std::scoped_lock lock(mutex_);
  if (inquiries_.empty()) return nullptr;
  std::shared_ptr<PendingInquiry> oldest = std::move(inquiries_.front());
  inquiries_.pop_front();
  if (std::uint32_t* type = oldest->type()) *type = recording_->number_in_records(profile::TypeId{*type});
  return oldest;
}

void Run::stop() { raise_stop_level(StopLevel::terminate); }

void Run::stop_or_kill() { raise_stop_level(stop_level_ == StopLevel::none ? StopLevel::terminate : StopLevel::kill); }

void Run::abandon() {
  is_abandoned_ = true;
  stop();
}

void Run::raise_stop_level(StopLevel level) {
  const std::scoped_lock lock(mutex_);
  stop_level_ = std::max(stop_level_.load(), level);
  answered_.notify_all();
}

void Run::emit(const records::Record& record) {
  recording_->add(record);
  publish_profile();
}

void Run::publish_profile() {
  std::shared_ptr<const profile::Profile> snapshot = recording_->snapshot();
  const std::scoped_lock lock(mutex_);
  // The old snapshot is freed after the lock is released.
  profile_.swap(snapshot);
  path_ = recording_->path();
  ++revision_;
}

void Run::progress(std::string_view activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = activity;
}

void Run::program_output(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  output_.append(text);
}

std::size_t Run::ask(const runners::Question& question) {
  std::unique_lock lock(mutex_);
  question_ = question;
  is_asking_ = true;
  answered_.wait(lock, [&] { return !is_asking_ || stop_level_ != StopLevel::none; });
  question_.reset();
  if (is_asking_ || !answer_) throw Cancelled();
  return *answer_;
}

}  // namespace heaplight::workspace
