// Re-run on save. Only the event loop may use it.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>

#include "daemon/rpc/run_service.h"

namespace heaplight::rpc {

/// One watched test at a time is being built. The next starts once that one runs, so a program that never ends
/// holds up no other.
class WatchService {
 public:
  WatchService(Client& client, workspace::Workbench& workbench, RunService& runs, MarkService& marks);

  /// Call it once the workspace's folders are known. It starts nothing.
  void recall();
  void on_save(const std::filesystem::path& file);
  /// Forgets what is queued, but not what is watched.
  void stop();

 private:
  using SharedRun = RunService::SharedRun;
  using Paths = std::set<std::filesystem::path>;

  struct Watched {
    messages::ProfileTestParams params;
    std::filesystem::path file;  ///< Its real path.
    /// Absent until they have been looked up, and empty if the runner cannot tell.
    std::optional<Paths> inputs;
    /// Saves that the next lookup decides on: the file may have become an input since the last.
    Paths undecided;
    std::optional<std::stop_source> lookup;
    SharedRun live;
    /// The user started the live run by hand, and may want what it has recorded so far.
    bool is_live_by_hand = false;
    bool is_queued_by_save = false;
    std::optional<std::string> project;
    std::optional<std::string> last_run;
    std::optional<messages::Note> error;
  };

  void toggle(const messages::WatchParams& params, const SharedReply& reply);
  void watch(const std::string& id, const messages::ProfileTestParams& params);
  void unwatch(const std::string& id);
  void stop_watching(const SharedReply& reply);

  void judge_save(const std::string& id, Watched& test, const std::filesystem::path& real);
  void look_up_inputs(const std::string& id, Watched& test);
  void enqueue(const std::string& id, Watched& test, bool is_by_save);
  static void interrupt(Watched& test);
  void start_next();
  void adopt(const SharedRun& run);
  void record_end(const SharedRun& run);
  void mark_failure(const std::string& id, const messages::RunInfo& run);

  [[nodiscard]] bool is_queued(const std::string& id) const;
  [[nodiscard]] messages::WatchList list() const;
  void announce();
  void announce_members();

  Client& client_;
  workspace::Workbench& workbench_;
  RunService& runs_;
  MarkService& marks_;
  std::filesystem::path workspace_;
  std::map<std::string, Watched> tests_;  ///< By test id.
  std::deque<std::string> queue_;
  std::set<std::string> own_runs_;  ///< The live ones that it has started, by id.
  std::size_t unsettled_saves_ = 0;
  bool is_tick_due_ = false;
  std::string last_notice_;
};

}  // namespace heaplight::rpc
