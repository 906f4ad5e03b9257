// Hints, hovers, code lenses and diagnostics: the standard ways in which an editor shows runs in the source.
// Only the event loop may use it.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "daemon/rpc/client.h"
#include "daemon/workspace/editing/problems.h"
#include "daemon/workspace/editing/workbench.h"

namespace heaplight::rpc {

class MarkService {
 public:
  struct Marked {
    std::shared_ptr<workspace::Run> run;
    std::shared_ptr<const workspace::Study> study;
  };

  static constexpr std::size_t most_marked_runs = 64;

  MarkService(Client& client, workspace::Workbench& workbench);

  /// Each takes the place of its test's earlier run. The last is the newest.
  void add(const std::vector<Marked>& runs);
  /// For runs that were studied again. Those that have no marks get none.
  void update(const std::vector<Marked>& runs);
  [[nodiscard]] const std::vector<Marked>& marked() const { return marked_; }

  void set_failure(const std::string& test_id, std::optional<workspace::Failure> failure);
  void set_watched(std::set<std::string> test_ids);

  /// The editor has opened, changed or closed it, and asks for its hints and lenses by itself.
  void on_edit(const std::filesystem::path& file);
  void on_save(const std::filesystem::path& file);
  /// Publishes the diagnostics that have changed.
  void diagnose();

 private:
  using DiagnosticsByUri = std::map<std::string, lsp::Diagnostics>;

  void hints(const lsp::DocumentLines& params, const SharedReply& reply);
  void hover(const lsp::DocumentLine& params, const SharedReply& reply);
  void lenses(const lsp::Document& params, const SharedReply& reply);
  void actions(const lsp::Document& params, const SharedReply& reply) const;
  void clear(const SharedReply& reply);

  void refresh();
  void publish(const DiagnosticsByUri& all);
  void end_diagnosis();
  [[nodiscard]] workspace::Studies studies() const;

  Client& client_;
  workspace::Workbench& workbench_;
  std::vector<Marked> marked_;  ///< Newest first.
  std::map<std::string, workspace::Failure> failures_;
  std::set<std::filesystem::path> settings_files_;
  std::set<std::string> watched_;
  std::map<std::string, std::string> published_;  ///< By URI, as JSON text.
  bool is_diagnosing_ = false;
  bool must_diagnose_again_ = false;
  bool is_poll_due_ = false;
};

}  // namespace heaplight::rpc
