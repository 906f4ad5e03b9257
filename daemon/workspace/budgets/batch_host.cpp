#include "daemon/workspace/budgets/batch_host.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "protocol/text.h"
#include "runners/not_in_build.h"

namespace heaplight::workspace {
namespace {

std::string build_of(const runners::Launch& launch) {
  const runners::CustomBuild build = launch.custom_build.value_or(runners::CustomBuild());
  return fmt::format("{}\n{}\n{}\n{}\n", launch.settings_folder.string(), launch.build_flags, build.command,
                     build.folder.string());
}

}  // namespace

void FailedSteps::add(const std::string& step, const UserError& error) {
  const std::scoped_lock lock(mutex_);
  errors_.emplace(step, error);
}

void FailedSteps::throw_if_failed(const std::string& step) const {
  const std::scoped_lock lock(mutex_);
  if (const auto failed = errors_.find(step); failed != errors_.end()) throw UserError(failed->second);
}

BatchHost::BatchHost(const runners::Launch& launch, FailedSteps& failed_steps,
                     std::function<runners::StopLevel()> stop_level, Recording* recording)
    : build_(build_of(launch)),
      failed_steps_(failed_steps),
      stop_level_(std::move(stop_level)),
      recording_(recording) {}

void BatchHost::emit(const records::Record& record) {
  is_step_of_build_ = false;
  if (recording_ != nullptr) recording_->add(record);
}

void BatchHost::progress(std::string_view activity) {
  take_output();
  is_step_of_build_ = false;
  step_ = build_ + std::string(activity);
  failed_steps_.throw_if_failed(step_);
}

void BatchHost::build_output(std::string_view text) {
  is_step_of_build_ = true;
  output_.append(text);
}

std::size_t BatchHost::ask(const runners::Question& question) {
  throw unanswered(question, "Profile one test to be asked, or");
}

messages::Note BatchHost::fail(const std::exception& error) {
  // That one is about the file, and follows a step that went well.
  const bool is_shared = is_step_of_build_ && dynamic_cast<const runners::NotInBuild*>(&error) == nullptr;
  if (is_shared) failed_steps_.add(step_, {error.what(), next_step_for(error)});
  return {messages::NoteLevel::warning, error.what(), next_step_for(error)};
}

UserError unanswered(const runners::Question& question, std::string_view reason) {
  std::string next_step = fmt::format("{} answer with one of these:", reason);
  for (const std::string& answer : question.answers) {
    next_step += fmt::format("\n  {} {}", question.flag, printable(answer));
  }
  return {question.text, next_step};
}

}  // namespace heaplight::workspace
