#include "daemon/workspace/settings/setting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <utility>

#include "daemon/workspace/settings/toml_size.h"
#include "protocol/file.h"
#include "protocol/limits.h"
#include "protocol/text.h"
#include "runners/text/edit_distance.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using Kind = Setting::Kind;

constexpr std::array<std::string_view, 8> all_headings = {"build", "test",         "program",    "budget",
                                                          "check", "just_my_code", "allocation", "source"};

void fill(Setting& setting, const toml::node& node) {
  setting.line = static_cast<int>(node.source().begin.line);
  setting.column = static_cast<int>(node.source().begin.column);
  // Each value has a copy of its name. This also bounds the recursion.
  if (constexpr std::size_t longest_name = 500; setting.name.size() > longest_name) {
    setting.reject(fmt::format("A setting's name is over {} bytes long.", longest_name), "Remove the setting.");
  }
  if (const toml::table* table = node.as_table()) {
    setting.kind = Kind::table;
    for (const auto& [key, value] : *table) {
      const std::string name = fmt::format("{}{}{}", setting.name, setting.name.empty() ? "" : ".", key.str());
      fill(setting.children.emplace_back(Setting{setting.file, std::string(key.str()), name}), value);
    }
    // So that the first fault in the file is the one reported.
    std::ranges::stable_sort(setting.children, {}, &Setting::line);
  } else if (const toml::array* list = node.as_array()) {
    setting.kind = Kind::list;
    for (const toml::node& item : *list) {
      fill(setting.children.emplace_back(Setting{setting.file, setting.key, setting.name}), item);
    }
  } else if (const auto* text = node.as_string()) {
    setting.kind = Kind::text;
    setting.value = text->get();
  } else if (const auto* integer = node.as_integer()) {
    setting.kind = Kind::number;
    setting.value = std::to_string(integer->get());
  } else if (const auto* real = node.as_floating_point()) {
    setting.kind = Kind::number;
    setting.value = fmt::format("{}", real->get());
  } else if (const auto* flag = node.as_boolean()) {
    setting.kind = Kind::flag;
    setting.value = flag->get() ? "true" : "false";
  } else {
    setting.kind = Kind::other;
  }
}

std::optional<std::string_view> likely_meant(const std::string& key, std::span<const std::string_view> keys) {
  const std::string typed = ascii_lowercase(key);
  // A like start counts most: `leak` is `leaks` and not `peak`, and `args` is `arguments`.
  const auto distance = [&](std::string_view known) {
    return std::pair(typed.substr(0, 3) != known.substr(0, 3), runners::edit_distance(typed, known));
  };
  const std::string_view nearest = *std::ranges::min_element(keys, {}, distance);
  const auto [starts_otherwise, edits] = distance(nearest);
  if (starts_otherwise && edits > std::max<std::size_t>(2, typed.size() / 3)) return std::nullopt;
  return nearest;
}

[[noreturn]] void reject_unknown(const Setting& setting, std::span<const std::string_view> keys) {
  const auto meant = likely_meant(setting.key, keys);
  setting.reject(
      fmt::format("There is no setting `{}`.", printable(setting.name)),
      meant ? fmt::format("Did you mean `{}`?", *meant) : fmt::format("Use one of: {}.", fmt::join(keys, ", ")));
}

bool holds(std::span<const std::string_view> keys, std::string_view key) { return std::ranges::count(keys, key) > 0; }

/// No argument, variable or path can hold a zero byte.
bool is_plain_text(const Setting& setting) {
  return setting.kind == Kind::text && setting.value.find('\0') == std::string::npos;
}

}  // namespace

void Setting::reject(std::string_view fault, std::string remedy) const {
  throw UserError(fmt::format("{}:{}: {}", file.string(), line, fault), std::move(remedy));
}

void Setting::reject_value(std::string_view what, std::string_view example) const {
  reject(fmt::format("`{}` takes {}.", printable(name), what), fmt::format("Write it as {}.", example));
}

void Setting::allow_only(std::span<const std::string_view> keys) const {
  if (kind != Kind::table) reject_value("a table", fmt::format("[{}], with its settings on the lines below", name));
  for (const Setting& child : children) {
    if (!holds(keys, child.key)) reject_unknown(child, keys);
  }
}

const Setting* Setting::find(std::string_view child_key) const {
  const auto found = std::ranges::find(children, child_key, &Setting::key);
  return found != children.end() ? &*found : nullptr;
}

std::span<const Setting> Setting::entries(std::string_view child_key) const {
  const Setting* child = find(child_key);
  if (child == nullptr) return {};
  return child->kind == Kind::list ? std::span(child->children) : std::span(child, 1);
}

const std::string& Setting::text() const {
  if (!is_plain_text(*this) || value.empty()) reject_value("a string that is not empty", "text in quotes");
  return value;
}

std::vector<std::string> Setting::texts(bool may_be_empty) const {
  const std::string_view what = may_be_empty ? "a list of strings" : "a list of strings, none of them empty";
  constexpr std::string_view example = R"(["one", "two"])";
  if (kind != Kind::list) reject_value(what, example);
  std::vector<std::string> items;
  for (const Setting& item : children) {
    if (!is_plain_text(item) || (item.value.empty() && !may_be_empty)) item.reject_value(what, example);
    items.push_back(item.value);
  }
  return items;
}

bool Setting::flag() const {
  if (kind != Kind::flag) reject_value("true or false", "true, without quotes");
  return value == "true";
}

fs::path Setting::path() const { return (file.parent_path() / text() / "").lexically_normal().parent_path(); }

std::string Setting::path_pattern() const { return text().starts_with('*') ? value : path().string(); }

std::string read_settings_bytes(const fs::path& file) { return InputFile(file).read_rest(limits::settings_file_bytes); }

Setting read_setting_tree(const fs::path& file, std::span<const std::string_view> headings) {
  return parse_setting_tree(file, read_settings_bytes(file), headings);
}

Setting parse_setting_tree(const fs::path& file, std::string_view bytes, std::span<const std::string_view> headings) {
  Setting root{fs::absolute(file)};
  const std::string text = decode_text(bytes);
  if (const std::optional<TomlExcess> excess = find_excess(text)) {
    root.line = excess->line;
    root.reject(excess->fault, "No settings need that many. Check that it is the right file.");
  }
  try {
    fill(root, toml::parse(text));
  } catch (const toml::parse_error& error) {
    root.line = static_cast<int>(error.source().begin.line);
    root.reject(fmt::format("{}.", error.description()), "Correct its TOML syntax.");
  }
  for (const Setting& heading : root.children) {
    if (holds(all_headings, heading.key)) continue;
    const auto meant = likely_meant(heading.key, all_headings);
    if (!meant || holds(headings, *meant)) reject_unknown(heading, all_headings);
  }
  return root;
}

std::optional<fs::path> settings_in(const fs::path& folder) {
  std::error_code ignored;
  const fs::path file = folder / settings_file_name;
  return fs::is_regular_file(file, ignored) ? std::optional(file) : std::nullopt;
}

std::optional<fs::path> settings_at_or_above(fs::path folder) {
  while (!settings_in(folder) && folder.has_relative_path()) folder = folder.parent_path();
  return settings_in(folder);
}

}  // namespace heaplight::workspace
