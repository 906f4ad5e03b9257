#include "daemon/rpc/work_progress.h"

#include <utility>

#include "protocol/text.h"

namespace heaplight::rpc {

using Step = lsp::Progress::Kind;

std::shared_ptr<WorkProgress> WorkProgress::begin(Client& client, std::string title, const OptionalToken& token,
                                                  std::function<void()> on_cancel) {
  auto progress = std::make_shared<WorkProgress>(client, std::move(title), std::move(on_cancel));
  if (token) {
    progress->show(*token);
  } else if (client.abilities.accepts_progress_tokens) {
    const lsp::Token created{messages::to_json_text("heaplight/" + std::to_string(++client.tokens_made))};
    client.router.call(lsp::create_progress, {created}, [progress, created](const auto& accepted) {
      if (accepted) progress->show(created);
    });
  }
  return progress;
}

WorkProgress::WorkProgress(Client& client, std::string title, std::function<void()> on_cancel)
    : client_(client), title_(std::move(title)), on_cancel_(std::move(on_cancel)) {}

void WorkProgress::show(const lsp::Token& token) {
  token_ = token;
  client_.cancellers[token.json] = on_cancel_;
  client_.router.notify(lsp::progress, {token, Step::begin, printable(title_)});
  // A client that has made a token shows it until it ends, even if the work was over by then.
  if (has_ended_) end();
}

void WorkProgress::report(const std::string& message) {
  if (token_ && message != std::exchange(last_message_, message)) {
    client_.router.notify(lsp::progress, {*token_, Step::report, "", printable(message)});
  }
}

void WorkProgress::end() {
  has_ended_ = true;
  if (!token_) return;
  client_.cancellers.erase(token_->json);
  client_.router.notify(lsp::progress, {*std::exchange(token_, std::nullopt), Step::end});
}

}  // namespace heaplight::rpc
