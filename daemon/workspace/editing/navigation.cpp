#include "daemon/workspace/editing/navigation.h"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/views/marks/places.h"
#include "daemon/workspace/editing/study.h"
#include "protocol/error.h"

namespace heaplight::workspace {

namespace fs = std::filesystem;

messages::FunctionPlace locate_line(const std::vector<NamedProfile>& profiles, const fs::path& file, std::int64_t line,
                                    const std::optional<messages::Query>& query, const EditorState& editor) {
  const fs::path real = real_path(file);
  CurrentFiles files(editor);
  const CurrentFile* current = files.find(real);
  for (const auto& [run, profile] : profiles) {
    for (std::size_t i = 1; current != nullptr && i < profile->files.size(); ++i) {
      const auto id = static_cast<profile::FileId>(i);
      if (real_path(profile->files[id]) != real) continue;
      const LineMoves moves(recorded_versions(*profile)[real], current->version);
      const views::Cursor cursor{id, static_cast<std::uint32_t>(std::clamp<std::int64_t>(line, 0, INT32_MAX)),
                                 current->lines, [&](std::uint32_t line_then) { return moves.line_now(line_then); }};
      if (auto place = views::locate(*profile, cursor, query)) {
        place->run = run;
        return *place;
      }
    }
  }
  throw UserError(fmt::format("The function at line {} of {} allocated nothing in {}.", line, file.filename().string(),
                              profiles.size() == 1 ? profiles.front().profile->title : "any run so far"),
                  "Profile a test that calls it.");
}

messages::NodeLines current_node_lines(const profile::Profile& profile, const messages::NodeParams& params,
                                       const EditorState& editor, const views::Context& context) {
  std::map<fs::path, Version> versions = recorded_versions(profile);
  std::map<fs::path, LineMoves> moves;
  CurrentFiles files(editor);
  messages::NodeLines result;
  for (const auto& [file, line_then] : views::node_lines(profile, params, context)) {
    const fs::path real = real_path(file);
    const CurrentFile* current = files.find(real);
    const LineMoves& moved =
        moves.try_emplace(real, versions[real], current != nullptr ? current->version : nullptr).first->second;
    if (const std::uint32_t line = moved.line_now(line_then)) result.lines.push_back({file, line});
  }
  return result;
}

}  // namespace heaplight::workspace
