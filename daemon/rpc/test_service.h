// The tests of a file: found in its text, listed by their framework, picked from, or profiled all at once.
// Only the event loop may use it.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "daemon/rpc/run_service.h"

namespace heaplight::rpc {

class TestService {
 public:
  TestService(Client& client, workspace::Workbench& workbench, RunService& runs, MarkService& marks);

  /// Ends every build and test that it has started.
  void stop();

 private:
  using OnList = std::function<void(const messages::TestList&)>;

  void find(const messages::DocumentParams& params, const SharedReply& reply);
  void search_next_file();
  /// If there is no list, it answers the request itself.
  void list(const std::string& uri, const OptionalToken& token, const SharedReply& reply, const OnList& on_list);
  void pick(const std::string& uri, const messages::TestList& list, const SharedReply& reply);
  void profile_all(const messages::DocumentParams& params, const OptionalToken& token, const SharedReply& reply);

  Client& client_;
  workspace::Workbench& workbench_;
  RunService& runs_;
  MarkService& marks_;
  std::deque<std::pair<std::filesystem::path, SharedReply>> searches_;  ///< The first is under way.
  std::map<std::string, std::shared_ptr<RunReporter>> listings_;
  std::map<std::string, std::function<void()>> stoppers_;  ///< Of all work under way.
  std::size_t started_ = 0;
};

}  // namespace heaplight::rpc
