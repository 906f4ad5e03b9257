#include "daemon/workspace/imports/moved_sources.h"

#include <algorithm>
#include <set>
#include <span>
#include <system_error>

#include "daemon/workspace/settings.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using Parts = std::vector<std::string>;

/// The current folder may be a whole home or disk.
constexpr std::size_t most_entries = 50'000;

/// The names after the last `..`, so that none leads out of a root. A profile may come from Windows.
Parts parts_of(std::string_view path) {
  Parts parts;
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find_first_of("/\\"));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    if (part == "..") {
      parts.clear();
    } else if (!part.empty() && part != ".") {
      parts.emplace_back(part);
    }
  }
  return parts;
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// The files under some folders, by their names.
using Listing = std::multimap<std::string, fs::path>;

/// Adds nothing if the folder is too large to see all of: a file that seemed the only one of its name may not be.
void list_files(const fs::path& root, const std::set<std::string>& names, Listing& listing) {
  Listing found;
  std::error_code error;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (++entries > most_entries) return;
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") entry.disable_recursion_pending();
    if (names.contains(name) && is_file(entry->path())) found.emplace(name, entry->path());
  }
  if (!error) listing.merge(found);
}

struct Match {
  const RecordedFile* recorded = nullptr;
  Parts parts;
  std::size_t length = 0;  ///< How many parts at the end of both paths agree.
  std::set<std::string> files;

  /// `is_anchored` when all of the file's path below its root agrees.
  void consider(const fs::path& file, bool is_anchored) {
    const Parts local = parts_of(file.native());
    const std::size_t agreeing =
        std::mismatch(parts.rbegin(), parts.rend(), local.rbegin(), local.rend()).first - parts.rbegin();
    const bool is_whole = agreeing == parts.size();
    const std::size_t needed = recorded->is_user ? (is_anchored || is_whole ? 1 : 2) : (is_anchored ? 2 : 3);
    if (agreeing < std::max(needed, length)) return;
    if (agreeing > length) files.clear();
    length = agreeing;
    files.insert(file);
  }

  /// The recorded folder that stands for a folder here.
  [[nodiscard]] std::span<const std::string> moved_folder() const {
    return std::span(parts).first(parts.size() - length);
  }
};

void search(Match& match, const std::vector<fs::path>& roots, const Listing& listing) {
  fs::path ending;
  constexpr std::size_t deepest = 64;
  for (std::size_t count = 1; count <= std::min(match.parts.size(), deepest); ++count) {
    const fs::path part = match.parts[match.parts.size() - count];
    ending = count == 1 ? part : part / ending;
    for (const fs::path& root : roots) {
      if (is_file(root / ending)) match.consider(root / ending, true);
    }
  }
  const auto [first, last] = listing.equal_range(match.parts.back());
  for (auto entry = first; entry != last; ++entry) match.consider(entry->second, false);
}

/// Once /ci/app/src/a.cpp is known to be src/a.cpp, /ci/app/old/b.cpp is old/b.cpp or nothing, and not b.cpp.
bool contradicts_longer_match(const Match& match, const std::set<Parts>& moved_folders) {
  Parts above;
  for (const std::string& part : match.moved_folder()) {
    if (!above.empty() && moved_folders.contains(above)) return true;
    above.push_back(part);
  }
  return false;
}

}  // namespace

std::vector<fs::path> folders_to_search(const std::vector<std::string>& roots) {
  std::set<fs::path> folders;
  for (const std::string& root : with_configured_roots(roots)) {
    std::error_code error;
    if (fs::path folder = fs::canonical(root, error); !error) folders.insert(std::move(folder));
  }
  return {folders.begin(), folders.end()};
}

std::map<std::string, std::string> find_moved_sources(const std::vector<RecordedFile>& recorded,
                                                      const std::vector<fs::path>& roots) {
  std::vector<Match> matches;
  std::set<std::string> names;
  // For each file here, the longest match for it, and how many have that length.
  std::map<std::string, std::pair<std::size_t, int>> claims;
  for (const RecordedFile& file : recorded) {
    if (file.path.starts_with('/') && is_file(file.path)) {
      claims[file.path] = {SIZE_MAX, 1};
    } else if (Parts parts = parts_of(file.path); !parts.empty()) {
      if (file.is_user) names.insert(parts.back());
      matches.push_back({&file, std::move(parts)});
    }
  }
  Listing listing;
  for (const fs::path& root : roots) {
    if (!names.empty()) list_files(root, names, listing);
  }
  for (Match& match : matches) search(match, roots, listing);
  std::erase_if(matches, [](const Match& match) { return match.files.size() != 1; });

  std::set<Parts> moved_folders;
  for (const Match& match : matches) {
    auto& [longest, count] = claims[*match.files.begin()];
    if (match.length > longest) count = 0;
    longest = std::max(longest, match.length);
    if (match.length == longest) ++count;
    if (match.length > 1) moved_folders.emplace(match.moved_folder().begin(), match.moved_folder().end());
  }
  std::map<std::string, std::string> found;
  for (const Match& match : matches) {
    const auto [longest, count] = claims[*match.files.begin()];
    // A tie is no doubt where folders agree too: a merged run has each file under the checkout of each shard.
    const bool is_vouched_for = moved_folders.contains({match.moved_folder().begin(), match.moved_folder().end()});
    const bool is_best_claim = match.length == longest && (count == 1 || is_vouched_for);
    if (is_best_claim && !contradicts_longer_match(match, moved_folders)) {
      found.emplace(match.recorded->path, *match.files.begin());
    }
  }
  return found;
}

}  // namespace heaplight::workspace
