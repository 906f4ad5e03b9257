// Starts, opens, stops and pins runs. Only the event loop may use it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "daemon/rpc/mark_service.h"
#include "daemon/rpc/run_reporter.h"

namespace heaplight::workspace {
class Monitor;
}

namespace heaplight::rpc {

/// Throws UserError for what cannot be right in any project.
workspace::TestChoice test_choice(const messages::ProfileTestParams& params, const workspace::Documents& documents);

class RunService {
 public:
  using SharedRun = std::shared_ptr<workspace::Run>;

  /// Why a run starts.
  struct Occasion {
    OptionalToken token;
    SharedReply reply;  ///< Null if nobody waits for the end.
    bool is_rerun = false;
  };

  RunService(Client& client, workspace::Workbench& workbench, MarkService& marks);

  /// Throws UserError.
  SharedRun start(const messages::ProfileTestParams& params, const Occasion& occasion);
  /// Works out afresh the standing and marks of one test's runs, or with no id of all.
  void study_again(const std::string& test_id, const SharedReply& reply = nullptr,
                   const EventLoop::Task& then = nullptr);

  /// Told of every live run. At its end, the client has heard all about it.
  std::function<void(const SharedRun&)> on_start;
  std::function<void(const SharedRun&)> on_end;

 private:
  struct Live {
    SharedRun run;
    std::shared_ptr<RunReporter> reporter;
    Occasion occasion;
  };

  void monitor(const messages::MonitorParams& params, const SharedReply& reply);
  void start_polling(const std::shared_ptr<workspace::Monitor>& monitor, const SharedReply& reply);
  void attach(const messages::AttachParams& params, const SharedReply& reply);
  void on_attached(const std::string& id, const SharedReply& reply);
  void on_attachment_end(const std::string& id, const SharedReply& reply);
  /// What the run's thread is to call last.
  std::function<void()> ending_of(const workspace::Run& run);
  /// Tells the client of a run that has just started, until it ends.
  void follow(const SharedRun& run, std::string activity, const Occasion& occasion);
  void conclude(const std::string& id);
  void finish(const std::string& id, const std::optional<lsp::Message>& message);
  void open(const messages::OpenParams& params, const SharedReply& reply);
  void add_opened(const SharedRun& run, const SharedReply& reply);
  void pin(const messages::PinParams& params, const SharedReply& reply);
  void announce(const workspace::Run& run);

  Client& client_;
  workspace::Workbench& workbench_;
  MarkService& marks_;
  std::map<std::string, Live> live_;
  /// The client hears of these only once their program is reached, so a wrong address leaves nothing behind.
  std::map<std::string, SharedRun> attaching_;
};

}  // namespace heaplight::rpc
