#include "daemon/rpc/mark_service.h"

#include <algorithm>
#include <array>
#include <utility>

#include "daemon/rpc/code_lenses.h"
#include "daemon/rpc/uri.h"
#include "daemon/workspace/editing/marks.h"
#include "daemon/workspace/history/history.h"
#include "daemon/workspace/settings/setting.h"
#include "protocol/generated/messages_json.h"
#include "runners/registry.h"

namespace heaplight::rpc {
namespace {

namespace fs = std::filesystem;
using workspace::EditorState;
using workspace::Marks;
using workspace::Problem;

/// Few editors say when a file that they do not have open changes, so the files of diagnostics are looked at again.
constexpr std::chrono::milliseconds poll_interval{2000};

lsp::Range range_of(const workspace::LineSpan& span) { return {std::int64_t{span.line} - 1, span.start, span.end}; }

std::string uri_for(const fs::path& real, const EditorState& editor) {
  const auto open = editor.open_files.find(real);
  return open != editor.open_files.end() ? open->second->uri : uri_of(editor.editor_paths(real));
}

lsp::Diagnostic diagnostic_of(const Problem& problem, const EditorState& editor) {
  constexpr std::array codes{"leak", "budget", "setting", "build"};
  lsp::Diagnostic diagnostic{range_of(problem.span),
                             problem.kind == Problem::Kind::setting || problem.kind == Problem::Kind::build,
                             codes[static_cast<std::size_t>(problem.kind)], problem.text};
  for (const auto& [file, span, text] : problem.related)
    diagnostic.related.push_back({uri_for(file, editor), range_of(span), text});
  return diagnostic;
}

bool is_of_same_test(const messages::RunInfo& left, const messages::RunInfo& right) {
  return left.test_id ? left.test_id == right.test_id : left.path == right.path;
}

}  // namespace

MarkService::MarkService(Client& client, workspace::Workbench& workbench) : client_(client), workbench_(workbench) {
  client.router.request(lsp::inlay_hint, std::bind_front(&MarkService::hints, this));
  client.router.request(lsp::hover, std::bind_front(&MarkService::hover, this));
  client.router.request(lsp::code_lens, std::bind_front(&MarkService::lenses, this));
  client.router.request(lsp::code_action, std::bind_front(&MarkService::actions, this));
  client.router.notification(lsp::did_change_on_disk, [this](messages::NoParams) { refresh(); });
  client.command(messages::commands::clear_marks, [this](messages::NoParams, const OptionalToken& /*token*/,
                                                         const SharedReply& reply) { clear(reply); });
}

void MarkService::add(const std::vector<Marked>& runs) {
  for (const Marked& run : runs) {
    const messages::RunInfo& info = run.study->info;
    const auto known =
        std::ranges::find_if(marked_, [&](const Marked& other) { return is_of_same_test(other.study->info, info); });
    if (known != marked_.end()) {
      // A run from the history is opened to be compared with, and says nothing of today's code.
      if (info.test_id && info.start_unix_ms < known->study->info.start_unix_ms) continue;
      marked_.erase(known);
    }
    marked_.insert(marked_.begin(), run);
  }
  marked_.resize(std::min(marked_.size(), most_marked_runs));
  refresh();
}

void MarkService::update(const std::vector<Marked>& runs) {
  for (const Marked& run : runs) {
    if (const auto found = std::ranges::find(marked_, run.run, &Marked::run); found != marked_.end()) *found = run;
  }
  refresh();
}

void MarkService::set_failure(const std::string& test_id, std::optional<workspace::Failure> failure) {
  if (failures_.erase(test_id) == 0 && !failure) return;
  if (failure) failures_[test_id] = std::move(*failure);
  diagnose();
}

void MarkService::set_watched(std::set<std::string> test_ids) {
  watched_ = std::move(test_ids);
  if (client_.abilities.refreshes_lenses) client_.router.call(lsp::refresh_lenses);
}

void MarkService::on_edit(const fs::path& file) {
  const bool is_settings = file.filename() == workspace::settings_file_name;
  if (is_settings) settings_files_.insert(workspace::real_path(file));
  if (is_settings || !marked_.empty() || !failures_.empty()) diagnose();
}

void MarkService::on_save(const fs::path& file) {
  on_edit(file);
  // A test's totals go stale with any of its files.
  if (!marked_.empty() && client_.abilities.refreshes_lenses) client_.router.call(lsp::refresh_lenses);
}

void MarkService::hints(const lsp::DocumentLines& params, const SharedReply& reply) {
  client_.background.answer(reply, [params, studies = studies(), editor = workbench_.editor()] {
    std::vector<lsp::InlayHint> hints;
    const std::optional<fs::path> file = path_of_uri(params.uri);
    if (!file) return hints;
    for (const auto& [span, text] : Marks(studies, editor).hints(*file)) {
      const lsp::Range range = range_of(span);
      if (params.first <= range.line && range.line <= params.last) hints.push_back({range, text});
    }
    return hints;
  });
}

void MarkService::hover(const lsp::DocumentLine& params, const SharedReply& reply) {
  const std::optional<fs::path> file = path_of_uri(params.uri);
  if (!file || marked_.empty() || params.line >= INT32_MAX) return reply->send_null();
  const bool is_markdown = client_.abilities.shows_markdown;
  client_.background.in_pool(reply, [=, studies = studies(), editor = workbench_.editor()] {
    const views::Markup markup = is_markdown ? views::Markup::markdown : views::Markup::plain;
    if (const auto mark = Marks(studies, editor).hover(*file, params.line + 1, markup)) {
      reply->send(lsp::Hover{range_of(mark->span), mark->text, is_markdown});
    } else {
      reply->send_null();
    }
    return nullptr;
  });
}

void MarkService::lenses(const lsp::Document& params, const SharedReply& reply) {
  const std::optional<fs::path> file = path_of_uri(params.uri);
  if (!file || runners::runner_for_file(*file) == nullptr) return reply->send(std::vector<lsp::CodeLens>());
  std::set<std::string> run_ids;
  for (const auto& run : workbench_.runs.all()) run_ids.insert(run->id());
  client_.background.answer(reply, [=, watched = watched_, studies = studies(), editor = workbench_.editor(),
                                    open_text = workbench_.documents.text(*file)] {
    const std::string text = open_text ? *open_text : workspace::read_source(*file);
    return code_lenses(params.uri, Marks(studies, editor).tests(*file, text), watched, run_ids);
  });
}

void MarkService::actions(const lsp::Document& params, const SharedReply& reply) const {
  const std::optional<fs::path> file = path_of_uri(params.uri);
  const bool is_offered = !client_.abilities.has_panel && file && runners::runner_for_file(*file) != nullptr;
  if (!is_offered) return reply->send(std::vector<lsp::Command>());
  const auto last = std::ranges::find_if(marked_, [&](const Marked& run) {
    const messages::RunInfo& info = run.study->info;
    return info.test_id == workspace::test_id(*file, info.title);
  });
  reply->send(code_actions(params.uri, last != marked_.end() ? &last->study->info : nullptr, !watched_.empty(),
                           !marked_.empty() || !failures_.empty()));
}

void MarkService::clear(const SharedReply& reply) {
  marked_.clear();
  failures_.clear();
  refresh();
  client_.tell({lsp::MessageType::info, "Cleared Heaplight's marks."});
  reply->send(workbench_.runs.list());
}

void MarkService::refresh() {
  if (client_.is_leaving) return;
  if (client_.abilities.refreshes_hints) client_.router.call(lsp::refresh_hints);
  if (client_.abilities.refreshes_lenses) client_.router.call(lsp::refresh_lenses);
  diagnose();
}

void MarkService::diagnose() {
  if (client_.is_leaving || !client_.abilities.shows_source) return;
  // One at a time keeps them in order, and a burst of keystrokes costs two.
  must_diagnose_again_ = std::exchange(is_diagnosing_, true);
  if (must_diagnose_again_) return;
  const workspace::ProblemSources sources{studies(), failures_, settings_files_};
  client_.background.in_pool(
      nullptr,
      [this, sources, editor = workbench_.editor()] {
        DiagnosticsByUri all;
        for (const auto& [file, problems] : workspace::find_problems(sources, editor)) {
          const std::string uri = uri_for(file, editor);
          all[uri].uri = uri;
          for (const Problem& problem : problems) all[uri].diagnostics.push_back(diagnostic_of(problem, editor));
        }
        return [this, all = std::move(all)] {
          publish(all);
          end_diagnosis();
        };
      },
      [this] { end_diagnosis(); });
}

void MarkService::publish(const DiagnosticsByUri& all) {
  // Withdrawals come first, since the editor may take an old URI and a new one for the same file.
  std::erase_if(published_, [&](const auto& entry) {
    const bool is_gone = !all.contains(entry.first);
    if (is_gone) client_.router.notify(lsp::publish_diagnostics, {entry.first});
    return is_gone;
  });
  for (const auto& [uri, diagnostics] : all) {
    if (const std::string json = messages::to_json_text(diagnostics); json != std::exchange(published_[uri], json)) {
      client_.router.notify(lsp::publish_diagnostics, diagnostics);
    }
  }
}

void MarkService::end_diagnosis() {
  is_diagnosing_ = false;
  if (must_diagnose_again_) return diagnose();
  if (published_.empty() || std::exchange(is_poll_due_, true)) return;
  client_.loop.post_after(poll_interval, [this] {
    is_poll_due_ = false;
    diagnose();
  });
}

workspace::Studies MarkService::studies() const {
  workspace::Studies studies;
  studies.reserve(marked_.size());
  for (const Marked& run : marked_) studies.push_back(run.study);
  return studies;
}

}  // namespace heaplight::rpc
