#include "daemon/rpc/run_reporter.h"

#include <algorithm>
#include <utility>

#include "daemon/rpc/run_messages.h"
#include "daemon/rpc/transport.h"
#include "protocol/generated/messages_json.h"

namespace heaplight::rpc {
namespace {

using Portion = workspace::OutputBuffer::Portion;

constexpr std::chrono::milliseconds tick_interval{100};

}  // namespace

void RunReporter::start(std::string title, const std::optional<lsp::Token>& token, const SharedReply& reply) {
  const auto stop = [live = std::weak_ptr(run_)] {
    if (const std::shared_ptr<workspace::Run> run = live.lock()) run->stop();
  };
  if (reply) reply->on_cancel(stop);
  progress_ = WorkProgress::begin(client_, std::move(title), token, stop);
  tick();
}

void RunReporter::finish() {
  send_output(Portion::everything);
  progress_->end();
  send_changes(run_->info());
}

void RunReporter::tick() {
  const messages::RunInfo info = run_->info();
  // The end is for `finish` to announce, after the last of the output.
  if (info.state != messages::RunState::preparing && info.state != messages::RunState::running) return;
  if (!client_.transport.is_congested()) {
    send_changes(info);
    send_output(client_.abilities.has_panel ? Portion::whole_characters : Portion::whole_lines);
  }
  if (const auto question = run_->take_question()) ask(*question);
  client_.loop.post_after(tick_interval, [self = shared_from_this()] { self->tick(); });
}

void RunReporter::send_output(Portion portion) {
  std::string text = run_->take_output(portion);
  if (text.empty()) return;
  if (client_.abilities.has_panel) {
    client_.router.notify(messages::notifications::output, {run_->id(), std::move(text)});
    return;
  }
  if (text.ends_with('\n')) text.pop_back();
  client_.router.notify(lsp::log_message, {lsp::MessageType::log, std::move(text)});
}

void RunReporter::send_changes(const messages::RunInfo& info) {
  progress_->report(progress_message(info));
  if (!client_.abilities.has_panel || purpose_ != Purpose::profile) return;
  if (const std::string notice = messages::to_json_text(info); notice != std::exchange(last_notice_, notice)) {
    client_.router.notify(messages::notifications::run_updated, info);
  }
}

void RunReporter::ask(const runners::Question& question) {
  const auto on_answer = [self = shared_from_this(), question](const std::optional<lsp::ChosenAction>& action) {
    const auto chosen = std::ranges::find(question.answers, action ? action->title : std::nullopt);
    if (chosen != question.answers.end()) return self->run_->answer(chosen - question.answers.begin());
    if (!action) self->client_.router.notify(lsp::show_message, unanswerable_message(question));
    self->run_->answer(std::nullopt);
  };
  client_.router.call(lsp::show_message_request, {lsp::MessageType::info, question.text, question.answers}, on_answer);
}

}  // namespace heaplight::rpc
