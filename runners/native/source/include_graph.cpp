#include "runners/native/source/include_graph.h"

#include <set>

#include "runners/native/source/lexer.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;

/// Empty for a file that is in none of the folders, such as a system header.
fs::path resolve(const std::string& name, const fs::path& includer, const std::vector<fs::path>& folders) {
  const auto find_in = [&](const fs::path& folder) {
    std::error_code ignored;
    return fs::is_regular_file(folder / name, ignored) ? fs::canonical(folder / name, ignored) : fs::path();
  };
  fs::path found = find_in(includer.parent_path());
  for (auto folder = folders.begin(); found.empty() && folder != folders.end(); ++folder) found = find_in(*folder);
  return found;
}

}  // namespace

bool IncludeGraph::reaches(const std::vector<fs::path>& sources, const std::vector<fs::path>& folders) {
  std::vector<fs::path> unread = sources;
  std::set<std::string> seen;
  while (!unread.empty()) {
    const fs::path file = std::move(unread.back());
    unread.pop_back();
    for (const std::string& name : includes_of(file)) {
      fs::path included = resolve(name, file, folders);
      if (included.empty() || !seen.insert(included).second) continue;
      if (std::error_code ignored; fs::equivalent(included, wanted_, ignored)) return true;
      unread.push_back(std::move(included));
    }
  }
  return false;
}

const std::vector<std::string>& IncludeGraph::includes_of(const fs::path& file) {
  const auto [entry, is_new] = includes_.try_emplace(file);
  if (!is_new) return entry->second;
  for (Token& token : tokenize(read_text(file).value_or(""))) {
    if (token.kind == Token::Kind::include) entry->second.push_back(std::move(token.text));
  }
  return entry->second;
}

}  // namespace heaplight::runners::native
