#include "daemon/workspace/editing/problems.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>
#include <utility>

#include "daemon/workspace/budgets/budget_settings.h"
#include "daemon/workspace/budgets/overruns.h"
#include "daemon/workspace/editing/marks.h"
#include "daemon/workspace/settings.h"
#include "daemon/workspace/settings/launches.h"
#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

struct NamedLine {
  fs::path file;
  std::int64_t line = 0;
  std::string rest;
};

/// The first `path:line:` that names a file. A path may hold spaces, so each word before the colon may start it.
std::optional<NamedLine> first_named_line(std::string_view text, const std::vector<std::string>& folders) {
  text = text.substr(0, 2000);
  for (std::size_t colon = 0; (colon = text.find(':', colon + 1)) != std::string_view::npos;) {
    std::int64_t line = 0;
    const std::size_t end = std::from_chars(&text[colon] + 1, text.data() + text.size(), line).ptr - text.data();
    if (line <= 0 || end == text.size() || text[end] != ':') continue;
    for (std::size_t start = 0; start < colon; ++start) {
      if (start > 0 && text[start - 1] != ' ' && text[start - 1] != '\n') continue;
      const fs::path path = text.substr(start, colon - start);
      for (const std::string& folder : path.is_absolute() ? std::vector<std::string>{"/"} : folders) {
        if (std::error_code ignored; fs::is_regular_file(folder / path, ignored)) {
          return NamedLine{real_path(folder / path), line, std::string(text.substr(std::min(end + 2, text.size())))};
        }
      }
    }
  }
  return std::nullopt;
}

/// They are not named by a profile, so their folders may be read.
EditorState with_folders_of(EditorState editor, const std::set<fs::path>& files) {
  for (const fs::path& file : files) editor.folders.push_back(file.parent_path());
  return editor;
}

class Inspector {
 public:
  Inspector(const Studies& studies, const EditorState& editor) : studies_(studies), files_(editor) {}

  void add_leaks(const Study& study) {
    for (const auto& [real, studied] : study.files) {
      for (const auto& [line_then, cost] : studied.lines) {
        if (cost.lost_stack.empty() || is_outdated(study, real, line_then)) continue;
        const std::optional<LineSpan> span = span_now(real, studied.version, line_then);
        if (!span || has(real, Problem::Kind::leak, span->line)) continue;
        const bool is_stale = studied.is_newer_than_run || moves(real, studied.version).has_changes();
        if (const auto text = views::leak_text(study.info, cost, is_stale)) {
          problems_[real].push_back({Problem::Kind::leak, *span, *text, stack_now(study, cost.lost_stack)});
        }
      }
    }
  }

  void add_overruns(const Study& study) {
    if (!study.profile->test) return;
    const fs::path real = real_path(study.profile->test->file);
    const CurrentFile* current = files_.find(real);
    if (current == nullptr) return;
    std::vector<messages::Overrun> overruns;
    try {
      // Afresh, so that raising a budget clears its mark with no further run.
      overruns = overruns_of(*study.profile);
    } catch (const UserError& error) {
      add_wrong_setting(error);
    }
    if (overruns.empty()) return;
    const LineMoves& moved = moves(real, study.files.at(real).version);
    const std::vector<messages::Test> tests = runnables_in_text(real, current->text);
    const auto named = std::ranges::find(tests, study.info.title, &messages::Test::name);
    const std::int64_t line = named != tests.end() ? named->line : moved.line_now(study.profile->test->line);
    if (line == 0 && moved.has_changes()) return;
    for (const messages::Overrun& overrun : overruns) {
      Problem problem{Problem::Kind::budget, current->span_of(line), printable(overrun.text)};
      if (moved.has_changes()) problem.text += " (stale)";
      if (overrun.setting) {
        const fs::path settings = real_path(overrun.setting->file);
        const auto span = span_now(settings, files_.saved_version(settings), overrun.setting->line);
        if (span) problem.related.push_back({settings, *span, "The budget is set here."});
      }
      problems_[real].push_back(std::move(problem));
    }
  }

  /// Each reader looks only at its own tables.
  void check_settings(const fs::path& file) {
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return;
    const auto check = [&](const auto& read) {
      try {
        static_cast<void>(read());
      } catch (const UserError& error) {
        add_wrong_setting(error);
      }
    };
    check([&] { return configured({.file = file}, {}); });
    check([&] { return configured({.file = file, .is_program = true}, {}); });
    check([&] { return read_budgets(file); });
    check([&] { return read_settings(file); });
  }

  void add_failure(const Failure& failure) {
    const auto span = span_now(failure.file, failure.version, failure.line);
    if (!span || has(failure.file, Problem::Kind::build, span->line)) return;
    const bool is_stale = moves(failure.file, failure.version).has_changes();
    problems_[failure.file].push_back({Problem::Kind::build, *span, failure.text + (is_stale ? " (stale)" : "")});
  }

  std::map<fs::path, std::vector<Problem>> take() { return std::move(problems_); }

 private:
  void add_wrong_setting(const UserError& error) {
    const std::optional<NamedLine> place = first_named_line(error.what(), {});
    const CurrentFile* current = place ? files_.find(place->file) : nullptr;
    if (current == nullptr) return;
    const std::uint32_t line = moves(place->file, files_.saved_version(place->file)).line_now(place->line);
    const LineSpan span = current->span_of(line != 0 ? line : place->line);
    if (has(place->file, Problem::Kind::setting, span.line)) return;
    problems_[place->file].push_back({Problem::Kind::setting, span, printable(place->rest + " " + error.next_step())});
  }

  /// A newer run of another test has seen the file changed, and passed this line or found it rewritten.
  [[nodiscard]] bool is_outdated(const Study& study, const fs::path& real, std::uint32_t line) const {
    for (const auto& newer : studies_) {
      if (newer.get() == &study) break;
      const auto theirs = newer->files.find(real);
      if (theirs == newer->files.end()) continue;
      const LineMoves moved(study.files.at(real).version, theirs->second.version);
      if (moved.has_changes() && (moved.is_edited(line) || theirs->second.lines.contains(moved.line_now(line))))
        return true;
    }
    return false;
  }

  std::vector<RelatedLine> stack_now(const Study& study, const std::vector<views::Share>& stack) {
    std::vector<RelatedLine> lines;
    for (const views::Share& frame : stack) {
      const auto studied = frame.source ? study.files.find(real_path(frame.source->file)) : study.files.end();
      if (studied == study.files.end()) continue;
      if (const auto span = span_now(studied->first, studied->second.version, frame.source->line)) {
        const std::string_view role = &frame == &stack.front() ? "Allocated in" : "Called from";
        lines.push_back({studied->first, *span, fmt::format("{} {}", role, printable(frame.label))});
      }
    }
    return lines;
  }

  const LineMoves& moves(const fs::path& real, const Version& version) {
    const CurrentFile* current = files_.find(real);
    return moves_.try_emplace({real, version}, version, current != nullptr ? current->version : nullptr).first->second;
  }

  std::optional<LineSpan> span_now(const fs::path& real, const Version& version, std::int64_t line_then) {
    const CurrentFile* current = files_.find(real);
    const std::uint32_t line = moves(real, version).line_now(line_then);
    return current != nullptr && line != 0 ? std::optional(current->span_of(line)) : std::nullopt;
  }

  [[nodiscard]] bool has(const fs::path& real, Problem::Kind kind, std::uint32_t line) const {
    const auto found = problems_.find(real);
    return found != problems_.end() && std::ranges::any_of(found->second, [&](const Problem& problem) {
             return problem.kind == kind && problem.span.line == line;
           });
  }

  const Studies& studies_;
  CurrentFiles files_;
  std::map<std::pair<fs::path, Version>, LineMoves> moves_;
  std::map<fs::path, std::vector<Problem>> problems_;
};

}  // namespace

Failure place_failure(const messages::RunInfo& run, const EditorState& editor) {
  Failure failure{.text = printable(fmt::format("{} was not profiled again. {}", run.title, run.error->cause))};
  CurrentFiles files(editor);
  // An error within a library's header is of more use on the test, where the user will look.
  const std::optional<NamedLine> named = first_named_line(run.error->cause, editor.folders);
  const auto holds_it = [&](const std::string& folder) {
    return named->file.native().starts_with((real_path(folder) / "").native());
  };
  if (named && (editor.open_files.contains(named->file) || std::ranges::any_of(editor.folders, holds_it))) {
    failure.file = named->file;
    failure.line = named->line;
  } else if (run.test) {
    failure.file = real_path(run.test->file);
    failure.line = run.test->line;
  }
  failure.version = files.saved_version(failure.file);
  return failure;
}

std::map<fs::path, std::vector<Problem>> find_problems(const ProblemSources& sources, const EditorState& editor) {
  const EditorState trusting = with_trusted_folders(editor, sources.studies);
  std::set<fs::path> settings_files = sources.settings_files;
  for (const std::string& folder : trusting.folders) {
    if (const auto file = settings_at_or_above(folder)) settings_files.insert(real_path(*file));
  }
  Inspector inspector(sources.studies, with_folders_of(trusting, settings_files));
  for (const fs::path& file : settings_files) inspector.check_settings(file);
  for (const auto& study : sources.studies) {
    inspector.add_leaks(*study);
    inspector.add_overruns(*study);
  }
  for (const auto& [test, failure] : sources.failures) {
    // A wrong setting has its own mark, which goes as soon as the file is right.
    if (failure.file.filename() == settings_file_name) {
      inspector.check_settings(failure.file);
    } else {
      inspector.add_failure(failure);
    }
  }
  return inspector.take();
}

}  // namespace heaplight::workspace
