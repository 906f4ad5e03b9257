// Tells the client about one live run: its progress, output, questions and end. Only the event loop may use it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "daemon/rpc/work_progress.h"
#include "daemon/workspace/run.h"

namespace heaplight::rpc {

/// It looks at the run ten times a second, which is all the throttling there is.
class RunReporter : public std::enable_shared_from_this<RunReporter> {
 public:
  /// A run that only hosts a build has progress, output and questions, but the panel is not to show it.
  enum class Purpose : std::uint8_t { profile, build };

  RunReporter(Client& client, std::shared_ptr<workspace::Run> run, Purpose purpose = Purpose::profile)
      : client_(client), run_(std::move(run)), purpose_(purpose) {}

  /// Cancelling the progress, or the request if there is one, stops the run.
  void start(std::string title, const std::optional<lsp::Token>& token, const SharedReply& reply);
  void finish();

 private:
  void tick();
  void send_output(workspace::OutputBuffer::Portion portion);
  void send_changes(const messages::RunInfo& info);
  void ask(const runners::Question& question);

  Client& client_;
  std::shared_ptr<workspace::Run> run_;
  Purpose purpose_;
  std::shared_ptr<WorkProgress> progress_;
  std::string last_notice_;
};

}  // namespace heaplight::rpc
