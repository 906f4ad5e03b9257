// What is wrong, on the lines of files as they are now: lost memory, exceeded budgets, wrong settings and failed
// builds. It reads files, so it is not for the event loop.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "daemon/workspace/editing/study.h"

namespace heaplight::workspace {

struct RelatedLine {
  std::filesystem::path file;
  LineSpan span;
  std::string text;
};

struct Problem {
  enum class Kind : std::uint8_t { leak, budget, setting, build };

  Kind kind{};
  LineSpan span;
  std::string text;
  std::vector<RelatedLine> related;
};

/// Why a watched test has no new profile.
struct Failure {
  std::filesystem::path file;
  Version version;
  std::int64_t line = 0;
  std::string text;
};

/// At the first `path:line:` of the run's error, or else at its test.
Failure place_failure(const messages::RunInfo& run, const EditorState& editor);

struct ProblemSources {
  Studies studies;
  std::map<std::string, Failure> failures;  ///< By test id.
  /// Besides those that apply to the workspace's folders and to the runs.
  std::set<std::filesystem::path> settings_files;
};

/// By real path.
std::map<std::filesystem::path, std::vector<Problem>> find_problems(const ProblemSources& sources,
                                                                    const EditorState& editor);

}  // namespace heaplight::workspace
