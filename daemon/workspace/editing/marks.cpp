#include "daemon/workspace/editing/marks.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "daemon/workspace/history/history.h"
#include "daemon/workspace/tests.h"

namespace heaplight::workspace {

namespace fs = std::filesystem;

Marks::Marks(Studies studies, const EditorState& editor)
    : studies_(std::move(studies)), open_files_(editor.open_files), files_(with_trusted_folders(editor, studies_)) {}

template <class Visit>
void Marks::for_each_line(const fs::path& file, const Visit& visit) {
  const fs::path real = real_path(file);
  const auto study = std::ranges::find_if(studies_, [&](const auto& each) { return each->files.contains(real); });
  const CurrentFile* current = study != studies_.end() ? files_.find(real) : nullptr;
  if (current == nullptr) return;
  const StudiedFile& studied = (*study)->files.at(real);
  const LineMoves moves(studied.version, current->version);
  for (const auto& [line_then, cost] : studied.lines) {
    const std::uint32_t line = moves.line_now(line_then);
    if (line == 0 || line > current->lines.size()) continue;
    visit((*study)->info, cost, current->span_of(line), studied.is_newer_than_run || moves.has_changes());
  }
}

std::vector<LineMark> Marks::hints(const fs::path& file) {
  std::vector<LineMark> hints;
  for_each_line(file, [&](const messages::RunInfo& run, const views::LineCost& cost, LineSpan span, bool is_stale) {
    hints.push_back({span, views::hint_text(run, cost, is_stale)});
  });
  return hints;
}

std::optional<LineMark> Marks::hover(const fs::path& file, std::int64_t line, views::Markup markup) {
  std::optional<LineMark> hover;
  for_each_line(file, [&](const messages::RunInfo& run, const views::LineCost& cost, LineSpan span, bool is_stale) {
    if (span.line == line) hover = {span, views::hover_text(run, cost, is_stale, markup)};
  });
  return hover;
}

std::vector<TestMark> Marks::tests(const fs::path& file, std::string_view text) {
  std::vector<TestMark> marks;
  for (const messages::Test& test : runnables_in_text(file, text)) {
    TestMark& mark = marks.emplace_back(TestMark{test, test_id(file, test.name)});
    const auto study =
        std::ranges::find_if(studies_, [&](const auto& each) { return each->info.test_id == mark.test_id; });
    if (study == studies_.end()) continue;
    mark.study = *study;
    mark.totals = views::totals_text(mark.study->info, is_stale(*mark.study));
  }
  return marks;
}

bool Marks::is_stale(const Study& study) {
  return std::ranges::any_of(study.files, [&](const auto& entry) {
    const auto& [real, studied] = entry;
    if (studied.is_newer_than_run) return true;
    if (!open_files_.contains(real) && !was_changed_since(real, study.profile->start_unix_ms)) return false;
    const CurrentFile* current = files_.find(real);
    return current != nullptr && studied.version && *current->version != *studied.version;
  });
}

EditorState with_trusted_folders(EditorState editor, const Studies& studies) {
  for (const auto& study : studies) {
    const std::optional<std::string>& folder = study->trusted_folder;
    if (folder && std::ranges::count(editor.folders, *folder) == 0) editor.folders.push_back(*folder);
  }
  return editor;
}

std::vector<messages::Test> runnables_in_text(const fs::path& file, std::string_view text) {
  std::vector<messages::Test> found = tests_in_text(file, text);
  std::ranges::move(programs_in_text(file, text), std::back_inserter(found));
  return found;
}

}  // namespace heaplight::workspace
