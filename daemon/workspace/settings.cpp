#include "daemon/workspace/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <string_view>
#include <utility>

#include "protocol/file.h"
#include "protocol/text.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view file_name = "heaplight.toml";

class SettingsFile {
 public:
  explicit SettingsFile(const fs::path& file) : file_(fs::absolute(file)) {}

  Settings read() {
    toml::table tables;
    try {
      tables = toml::parse(decode_text(InputFile(file_).read_rest()));
    } catch (const toml::parse_error& error) {
      reject(error.source(), fmt::format("{}.", error.description()), "Correct its TOML syntax.");
    }
    for (const auto& [heading, content] : tables) {
      if (!content.is_table()) reject_unknown(heading, std::string(heading.str()));
      for (const auto& [key, value] : *content.as_table()) {
        const std::string name = fmt::format("{}.{}", heading.str(), key.str());
        const auto list = std::ranges::find(lists_, name, &List::name);
        if (list == lists_.end()) reject_unknown(key, name);
        read_list(value, *list);
      }
    }
    return std::move(settings_);
  }

 private:
  struct List {
    std::string_view name;
    std::vector<std::string>* items = nullptr;
    bool holds_paths = false;
  };

  [[noreturn]] void reject(const toml::source_region& place, std::string_view fault, std::string_view remedy) const {
    throw UserError(fmt::format("{}:{}: {}", file_.string(), place.begin.line, fault),
                    fmt::format("{} Until then, none of the file's settings apply.", remedy));
  }

  [[noreturn]] void reject_unknown(const toml::key& key, const std::string& name) const {
    std::vector<std::string_view> names;
    names.reserve(lists_.size());
    for (const List& list : lists_) names.push_back(list.name);
    reject(key.source(), fmt::format("There is no setting `{}`.", name),
           fmt::format("Use one of: {}.", fmt::join(names, ", ")));
  }

  void read_list(const toml::node& value, const List& list) const {
    const auto reject_shape = [&](const toml::node& wrong) {
      reject(wrong.source(), fmt::format("`{}` takes a list of strings, none of them empty.", list.name),
             R"(Write it as ["one", "two"].)");
    };
    if (!value.is_array()) reject_shape(value);
    for (const toml::node& item : *value.as_array()) {
      const std::string text = item.value_or(std::string());
      if (text.empty()) reject_shape(item);
      list.items->push_back(list.holds_paths && !text.starts_with('*') ? anchored(text) : text);
    }
  }

  [[nodiscard]] std::string anchored(const std::string& path) const {
    return (file_.parent_path() / path / "").lexically_normal().parent_path();
  }

  fs::path file_;
  Settings settings_;
  std::vector<List> lists_{
      {"just_my_code.include_paths", &settings_.code_rules.included.paths, true},
      {"just_my_code.exclude_paths", &settings_.code_rules.excluded.paths, true},
      {"just_my_code.include_functions", &settings_.code_rules.included.functions},
      {"just_my_code.exclude_functions", &settings_.code_rules.excluded.functions},
      {"allocation.wrappers", &settings_.code_rules.wrappers},
      {"source.roots", &settings_.source_roots, true},
  };
};

std::optional<fs::path> settings_in(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_regular_file(folder / file_name, ignored) ? std::optional(folder / file_name) : std::nullopt;
}

std::optional<fs::path> settings_at_or_above(fs::path folder) {
  while (!settings_in(folder) && folder.has_relative_path()) folder = folder.parent_path();
  return settings_in(folder);
}

}  // namespace

Settings read_settings(const fs::path& file) { return SettingsFile(file).read(); }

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
