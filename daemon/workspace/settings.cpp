#include "daemon/workspace/settings.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <string_view>
#include <utility>

#include "daemon/workspace/settings/setting.h"
#include "protocol/error.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

struct List {
  std::string_view key;
  std::vector<std::string>* items = nullptr;
  bool holds_paths = false;
};

void read_lists(const Setting* table, const std::vector<List>& lists) {
  if (table == nullptr) return;
  std::vector<std::string_view> keys;
  std::ranges::transform(lists, std::back_inserter(keys), &List::key);
  table->allow_only(keys);
  for (const Setting& setting : table->children) {
    const List& list = *std::ranges::find(lists, setting.key, &List::key);
    *list.items = setting.texts();
    if (list.holds_paths) std::ranges::transform(setting.children, list.items->begin(), &Setting::path_pattern);
  }
}

}  // namespace

Settings read_settings(const fs::path& file) {
  Settings settings;
  profile::CodeRules& rules = settings.code_rules;
  try {
    const Setting root =
        read_setting_tree(file, std::to_array<std::string_view>({"just_my_code", "allocation", "source"}));
    read_lists(root.find("just_my_code"), {{"include_paths", &rules.included.paths, true},
                                           {"exclude_paths", &rules.excluded.paths, true},
                                           {"include_functions", &rules.included.functions},
                                           {"exclude_functions", &rules.excluded.functions}});
    read_lists(root.find("allocation"), {{"wrappers", &rules.wrappers}});
    read_lists(root.find("source"), {{"roots", &settings.source_roots, true}});
  } catch (const UserError& error) {
    throw UserError(error.what(), error.next_step() + " Until then, the file does not change how profiles are shown.");
  }
  return settings;
}

Settings find_settings(const std::string& project_root, const std::vector<std::string>& folders) {
  std::error_code ignored;
  std::vector<std::string> working_folders;
  working_folders.reserve(folders.size() + 2);
  for (const std::string& folder : folders)
    working_folders.push_back(fs::weakly_canonical(fs::absolute(folder, ignored), ignored));
  working_folders.push_back(fs::current_path(ignored));

  std::optional<fs::path> file = project_root.empty() ? std::nullopt : settings_in(project_root);
  for (const std::string& folder : working_folders) {
    if (!file) file = settings_at_or_above(folder);
  }
  Settings settings = file ? read_settings(*file) : Settings();
  if (file) working_folders.insert(working_folders.begin(), file->parent_path());
  settings.code_rules.working_folders = std::move(working_folders);
  return settings;
}

std::vector<std::string> with_configured_roots(std::vector<std::string> folders) {
  std::error_code ignored;
  // A service's current folder is often the root, which nobody has chosen.
  if (const fs::path here = fs::current_path(ignored); here.has_relative_path()) folders.push_back(here);
  try {
    std::ranges::move(find_settings("", folders).source_roots, std::back_inserter(folders));
  } catch (const UserError&) {
    // Building the profile reports it.
    return folders;
  }
  return folders;
}

profile::CodeRulesSource code_rules_from(const std::vector<std::string>& folders) {
  return [folders](const std::string& project_root) { return find_settings(project_root, folders).code_rules; };
}

}  // namespace heaplight::workspace
