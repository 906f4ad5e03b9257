#include "daemon/rpc/run_reporter.h"

#include <algorithm>
#include <utility>

#include "daemon/rpc/run_messages.h"
#include "daemon/rpc/transport.h"
#include "protocol/generated/messages_json.h"
#include "protocol/text.h"

namespace heaplight::rpc {
namespace {

using Portion = workspace::OutputBuffer::Portion;
using Step = lsp::Progress::Kind;

constexpr std::chrono::milliseconds tick_interval{100};

}  // namespace

void RunReporter::start(const std::optional<lsp::Token>& token) {
  if (token) {
    begin_progress(*token);
  } else if (client_.abilities.accepts_progress_tokens) {
    const lsp::Token created{messages::to_json_text("heaplight/run/" + run_->id())};
    client_.router.call(lsp::create_progress, {created}, [self = shared_from_this(), created](const auto& accepted) {
      if (accepted) self->begin_progress(created);
    });
  }
  tick();
}

void RunReporter::begin_progress(const lsp::Token& token) {
  token_ = token;
  client_.router.notify(lsp::progress, {token, Step::begin, "Profiling " + printable(run_->info().title)});
  // A client that has made a token shows it until it ends, even if the run was over by then.
  if (is_finished_) client_.router.notify(lsp::progress, {token, Step::end});
}

void RunReporter::finish(const std::optional<lsp::Message>& closing_message, Reply& reply) {
  is_finished_ = true;
  const messages::RunInfo info = run_->info();
  send_output(Portion::everything);
  if (token_) client_.router.notify(lsp::progress, {*std::exchange(token_, std::nullopt), Step::end});
  send_changes(info);
  if (closing_message) client_.router.notify(lsp::show_message, *closing_message);
  reply.send(info);
}

void RunReporter::cancel_progress(const lsp::Token& token) {
  if (token_ && token_->json == token.json) run_->stop();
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
  if (const std::string text = progress_message(info); token_ && text != std::exchange(last_progress_, text)) {
    client_.router.notify(lsp::progress, {*token_, Step::report, "", text});
  }
  if (!client_.abilities.has_panel) return;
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
