#include "daemon/rpc/code_lenses.h"

#include "protocol/generated/messages_json.h"
#include "protocol/text.h"

namespace heaplight::rpc {
namespace {

namespace commands = messages::commands;

template <class Params, class Result>
lsp::Command command(std::string title, messages::Command<Params, Result> method, const Params& argument) {
  return {std::move(title), method.name, messages::to_json_text(argument)};
}

}  // namespace

std::vector<lsp::CodeLens> code_lenses(const std::string& uri, const std::vector<workspace::TestMark>& tests,
                                       const std::set<std::string>& watched, const std::set<std::string>& run_ids) {
  std::vector<lsp::CodeLens> lenses;
  for (const auto& [test, test_id, study, totals] : tests) {
    const std::int64_t line = test.line - 1;
    const messages::ProfileTestParams which{uri, test.name, test.line};
    lenses.push_back(
        {line, command("Run with Memory Profiler" + (study ? " · " + totals : ""), commands::profile_test, which)});
    // With no `is_watched`, a lens that the editor has not refreshed still toggles.
    lenses.push_back({line, command(watched.contains(test_id) ? "Re-run on save: on" : "Re-run on save: off",
                                    commands::watch, {which})});
    if (!study || !run_ids.contains(study->info.run) || study->info.result == messages::RunResult::stopped) continue;
    const bool is_pinned = study->info.is_pinned.value_or(false);
    const auto& baselines = study->info.baselines;
    if (!is_pinned) lenses.push_back({line, command("Pin as baseline", commands::pin, {{study->info.run}, true})});
    if (is_pinned || (baselines && !baselines->empty() && baselines->front().kind == messages::BaselineKind::pinned)) {
      lenses.push_back({line, command("Unpin baseline", commands::pin, {{study->info.run}, false})});
    }
  }
  return lenses;
}

std::vector<lsp::Command> code_actions(const std::string& uri, const messages::RunInfo* last_run, bool has_watched,
                                       bool has_marks) {
  std::vector<lsp::Command> actions{command("Heaplight: Pick a test to profile", commands::pick_test, {uri}),
                                    command("Heaplight: Profile all tests of this file", commands::profile_all, {uri})};
  if (last_run != nullptr && last_run->build && last_run->build->other_configurations) {
    for (const std::string& configuration : *last_run->build->other_configurations) {
      actions.push_back(command(printable("Heaplight: Run " + last_run->title + " as " + configuration),
                                commands::profile_test, {.uri = uri, .name = last_run->title, .build = configuration}));
    }
  }
  if (has_watched) actions.push_back({"Heaplight: Stop re-running on save", commands::stop_watching.name});
  if (has_marks) actions.push_back({"Heaplight: Clear marks", commands::clear_marks.name});
  return actions;
}

}  // namespace heaplight::rpc
