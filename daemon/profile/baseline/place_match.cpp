#include "daemon/profile/baseline/place_match.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace heaplight::profile {
namespace {

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_in_project(std::string_view path, const Profile& profile) {
  return !profile.project_root.empty() && path.starts_with(profile.project_root + '/');
}

/// How many names the two paths end in alike.
std::ptrdiff_t shared_ending(const std::string& one, const std::string& other) {
  const std::string left = '/' + one;
  const std::string right = '/' + other;
  return std::count(left.rbegin(), std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first, '/');
}

/// The index of the path that ends most like `path`, unless another does so as well.
std::optional<std::size_t> most_alike(const std::string& path, const std::vector<FileId>& candidates,
                                      const Profile& profile) {
  std::optional<std::size_t> best;
  std::ptrdiff_t longest = 0;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::ptrdiff_t shared = shared_ending(path, profile.files[candidates[i]]);
    if (shared >= longest) best = shared > longest ? std::optional(i) : std::nullopt;
    longest = std::max(longest, shared);
  }
  return best;
}

using LinesByFile = std::map<FileId, std::set<std::uint32_t>>;

LinesByFile lines_with_frames(const Profile& profile) {
  LinesByFile lines;
  for (std::size_t i = 0; i < profile.frames.size(); ++i) {
    const Frame& frame = profile.frames[static_cast<FrameId>(i)];
    if (profile.line_hashes.contains(frame.file)) lines[frame.file].insert(frame.line);
  }
  return lines;
}

/// Hashes cannot tell which of several new lines took an old one's place, but the runs can: if the old one allocated,
/// it is one that allocates now.
void follow_costs(std::vector<MatchedLine>& matches, const std::set<std::uint32_t>& old_costly,
                  std::set<std::uint32_t> new_costly) {
  std::set<std::uint32_t> unchanged{0};
  for (const MatchedLine& match : matches) {
    if (!match.is_edited) unchanged.insert(match.line);
  }
  std::vector<MatchedLine*> adrift;
  for (const std::uint32_t line : old_costly) {
    if (line == 0 || line > matches.size()) continue;
    MatchedLine& match = matches[line - 1];
    if (match.is_edited && new_costly.erase(match.line) == 0) adrift.push_back(&match);
  }
  for (MatchedLine* match : adrift) {
    const auto after_edit = unchanged.upper_bound(match->line);
    const auto heir = new_costly.upper_bound(*std::prev(after_edit));
    if (heir == new_costly.end() || (after_edit != unchanged.end() && *heir >= *after_edit)) continue;
    match->line = *heir;
    new_costly.erase(heir);
  }
}

}  // namespace

PlaceMatch::PlaceMatch(const Profile& profile, const Profile& baseline, const HashesOnDisk& on_disk)
    : files_(profile.files.own_copy()), new_files_(baseline.files.size()) {
  match_files(profile, baseline);
  LinesByFile old_costly = lines_with_frames(baseline);
  LinesByFile new_costly = lines_with_frames(profile);
  for (const auto& [old_file, before] : baseline.line_hashes) {
    const auto recorded = profile.line_hashes.find(file(old_file));
    const std::optional<LineHashes> after = recorded != profile.line_hashes.end() ? *recorded->second
                                            : on_disk                             ? on_disk(files_[file(old_file)])
                                                                                  : std::nullopt;
    if (!after) continue;
    std::vector<MatchedLine>& matches = new_lines_[old_file];
    if (*before == *after) {
      for (std::uint32_t line = 1; line <= after->size(); ++line) matches.push_back({line});
    } else {
      matches = match_lines(*before, *after);
      follow_costs(matches, old_costly[old_file], new_costly[file(old_file)]);
    }
  }
}

void PlaceMatch::match_files(const Profile& profile, const Profile& baseline) {
  std::unordered_map<std::string_view, FileId> by_path;
  for (std::size_t i = 1; i < profile.files.size(); ++i) {
    by_path.emplace(profile.files[static_cast<FileId>(i)], static_cast<FileId>(i));
  }
  const auto path_here = [&](const std::string& path) {
    const bool has_moved = !by_path.contains(path) && !profile.project_root.empty() && is_in_project(path, baseline);
    return has_moved ? profile.project_root + path.substr(baseline.project_root.size()) : path;
  };
  // Of the files that have no match yet, those of each name.
  std::unordered_map<std::string_view, std::vector<FileId>> old_by_name;
  std::unordered_map<std::string_view, std::vector<FileId>> new_by_name;
  for (std::size_t i = 1; i < new_files_.size(); ++i) {
    const std::string& path = baseline.files[static_cast<FileId>(i)];
    if (const auto found = by_path.find(path_here(path)); found != by_path.end()) {
      new_files_[i] = found->second;
    } else {
      old_by_name[last_part(path)].push_back(static_cast<FileId>(i));
    }
  }
  const std::unordered_set<FileId> taken(new_files_.begin(), new_files_.end());
  for (const auto& [path, file] : by_path) {
    if (!taken.contains(file)) new_by_name[last_part(path)].push_back(file);
  }

  for (std::size_t i = 1; i < new_files_.size(); ++i) {
    if (new_files_[i] != FileId::unknown) continue;
    const auto old_file = static_cast<FileId>(i);
    const std::string& path = baseline.files[old_file];
    const std::vector<FileId>& candidates = new_by_name[last_part(path)];
    const std::vector<FileId>& rivals = old_by_name[last_part(path)];
    const auto is_same_file = [&](const std::string& other) {
      // Where both projects are known, another place within them is another file.
      if (is_in_project(path, baseline) && is_in_project(other, profile)) return false;
      const std::optional<std::size_t> back = most_alike(other, rivals, baseline);
      return back && rivals[*back] == old_file;
    };
    const std::optional<std::size_t> best = most_alike(path, candidates, profile);
    new_files_[i] =
        best && is_same_file(profile.files[candidates[*best]]) ? candidates[*best] : files_.add(path_here(path));
  }
}

std::optional<std::uint32_t> PlaceMatch::line(FileId old_file, std::uint32_t old_line) const {
  const auto found = new_lines_.find(old_file);
  if (found == new_lines_.end()) return std::nullopt;
  return old_line >= 1 && old_line <= found->second.size() ? found->second[old_line - 1].line : 0;
}

}  // namespace heaplight::profile
