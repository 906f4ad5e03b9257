// The progress of one piece of work, as the client shows it. Only the event loop may use it.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "daemon/rpc/client.h"

namespace heaplight::rpc {

class WorkProgress {
 public:
  /// Under the client's token, or else under a new one if the client accepts those.
  static std::shared_ptr<WorkProgress> begin(Client& client, std::string title, const OptionalToken& token,
                                             std::function<void()> on_cancel);

  WorkProgress(Client& client, std::string title, std::function<void()> on_cancel);

  void report(const std::string& message);
  void end();

 private:
  void show(const lsp::Token& token);

  Client& client_;
  std::string title_;
  std::function<void()> on_cancel_;
  OptionalToken token_;  ///< Present while the progress is shown.
  std::string last_message_;
  bool has_ended_ = false;
};

}  // namespace heaplight::rpc
