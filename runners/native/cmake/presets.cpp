#include "runners/native/cmake/presets.h"

#include <climits>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "protocol/limits.h"
#include "protocol/nesting.h"
#include "protocol/text.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::cmake {
namespace {

using nlohmann::json;

/// More than this, in inheritance or in variables that name each other, can only be a cycle.
constexpr int deepest_nesting = 64;

class InvalidPreset : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Variables or presets that each name the next twice would take for ever.
class Effort {
 public:
  void spend(std::size_t bytes) {
    spent_bytes_ += bytes;
    if (spent_bytes_ > limits::mebibyte) throw InvalidPreset("It expands to too much.");
  }

 private:
  std::size_t spent_bytes_ = 0;
};

std::string process_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

/// Expands macros for one preset.
class Macros {
 public:
  Macros(const fs::path& project, const fs::path& file_folder, const json& preset)
      : environment_(preset.value("environment", json::object())),
        values_{{"sourceDir", project},
                {"sourceParentDir", project.parent_path()},
                {"sourceDirName", project.filename()},
                {"fileDir", file_folder},
                {"presetName", preset.value("name", "")},
                {"generator", preset.value("generator", "")},
                {"hostSystemName", "Linux"},
                {"dollar", "$"},
                {"pathListSep", ":"}} {}

  [[nodiscard]] std::string expand(std::string_view text, int depth = 0) const {
    if (depth > deepest_nesting) throw InvalidPreset("Its variables name each other.");
    effort_.spend(text.size());
    std::string result;
    while (!text.empty()) {
      const std::size_t open = text.starts_with('$') ? text.substr(0, sizeof "$vendor").find('{') : 0;
      const std::string_view start = text.substr(0, open);
      if (open == text.npos || (start != "$" && start != "$env" && start != "$penv" && start != "$vendor")) {
        result += text.front();
        text.remove_prefix(1);
        continue;
      }
      const std::size_t close = text.find('}');
      if (close == text.npos) throw InvalidPreset("A macro is not closed.");
      result += value_of(start, std::string(text.substr(open + 1, close - open - 1)), depth);
      text.remove_prefix(close + 1);
    }
    return result;
  }

 private:
  [[nodiscard]] std::string value_of(std::string_view start, const std::string& name, int depth) const {
    if (start == "$") return values_.at(name);
    if (start == "$vendor") throw InvalidPreset("Only its vendor's tool can use it.");
    const bool is_its_own = start == "$env" && environment_.value(name, json()).is_string();
    return is_its_own ? expand(environment_[name].get<std::string>(), depth + 1) : process_variable(name);
  }

  json environment_;
  std::map<std::string, std::string> values_;
  mutable Effort effort_;
};

bool holds(const json& condition, const Macros& macros) {
  if (condition.is_null()) return true;
  if (condition.is_boolean()) return condition.get<bool>();
  const auto type = condition.at("type").get<std::string>();
  const auto text = [&](const json& value) { return macros.expand(value.get<std::string>()); };
  const auto part_holds = [&](const json& part) { return holds(part, macros); };
  const bool is_negated = type.starts_with("not");

  if (type == "const") return condition.at("value").get<bool>();
  if (type == "not") return !part_holds(condition.at("condition"));
  if (type == "anyOf") return std::ranges::any_of(condition.at("conditions"), part_holds);
  if (type == "allOf") return std::ranges::all_of(condition.at("conditions"), part_holds);
  if (type == "equals" || type == "notEquals") {
    return (text(condition.at("lhs")) == text(condition.at("rhs"))) != is_negated;
  }
  const std::string subject = text(condition.at("string"));
  if (type == "inList" || type == "notInList") {
    const auto is_subject = [&](const json& item) { return text(item) == subject; };
    return std::ranges::any_of(condition.at("list"), is_subject) != is_negated;
  }
  const std::string pattern = text(condition.at("regex"));
  // The standard library's matcher recurses for each character.
  if (subject.size() + pattern.size() > PATH_MAX) throw InvalidPreset("Its condition is too long.");
  return std::regex_search(subject, std::regex(pattern)) != is_negated;
}

Cache::Entry cache_entry(const json& variable, const Macros& macros) {
  const json& value = variable.is_object() ? variable.at("value") : variable;
  Cache::Entry entry = value.is_boolean() ? Cache::Entry{"BOOL", value.get<bool>() ? "TRUE" : "FALSE"}
                                          : Cache::Entry{"UNINITIALIZED", macros.expand(value.get<std::string>())};
  if (variable.is_object()) entry.type = variable.value("type", entry.type);
  return entry;
}

class PresetFiles {
 public:
  explicit PresetFiles(fs::path project) : project_(std::move(project)) {
    read(project_ / "CMakePresets.json");
    read(project_ / "CMakeUserPresets.json");
  }

  [[nodiscard]] std::vector<Preset> usable() const {
    std::vector<Preset> presets;
    for (const Written& written : written_) {
      if (auto preset = resolve(written)) presets.push_back(std::move(*preset));
    }
    return presets;
  }

 private:
  struct Written {
    json fields;
    fs::path file_folder;
  };

  void read(const fs::path& file) try {
    const auto text = read_text(file);
    if (!text || !files_.insert(real(file)).second) return;
    const json document =
        json::parse(json_unless_too_deep(decode_text(*text)), nullptr, true, /*ignore_comments=*/true);
    const Macros macros(project_, file.parent_path(), json::object());
    for (const json& include : document.value("include", json::array())) {
      read(tidy(file.parent_path() / macros.expand(include.get<std::string>())));
    }
    for (const json& fields : document.value("configurePresets", json::array())) {
      if (fields.contains("name")) written_.push_back({fields, file.parent_path()});
    }
  } catch (const std::exception&) {
    return;
  }

  /// A preset's own fields win, then those of the parent that it names first.
  [[nodiscard]] json with_inherited(json fields, Effort& effort, int depth = 0) const {
    if (depth > deepest_nesting) throw InvalidPreset("It inherits from itself.");
    // A single name iterates as a list of one.
    for (const json& name : fields.value("inherits", json::array())) {
      const auto parent =
          std::ranges::find_if(written_, [&](const Written& other) { return other.fields["name"] == name; });
      if (parent == written_.end()) throw InvalidPreset("It inherits from an unknown preset.");
      effort.spend(parent->fields.dump().size());
      const json inherited = with_inherited(parent->fields, effort, depth + 1);
      for (const auto& [key, value] : inherited.items()) {
        if (key == "cacheVariables" || key == "environment") {
          for (const auto& [variable, setting] : value.items()) fields[key].emplace(variable, setting);
        } else if (key != "hidden" && !value.is_null()) {
          fields.emplace(key, value);
        }
      }
    }
    return fields;
  }

  [[nodiscard]] std::optional<Preset> resolve(const Written& written) const try {
    Effort effort;
    const json fields = with_inherited(written.fields, effort);
    const Macros macros(project_, written.file_folder, fields);
    const std::string generator = fields.value("generator", "");
    const bool runs_here = generator.empty() || contains(generator, "Ninja") || generator.ends_with("Unix Makefiles");
    if (fields.value("hidden", false) || !runs_here || !holds(fields.value("condition", json()), macros)) {
      return std::nullopt;
    }

    Preset preset{.name = fields.at("name").get<std::string>()};
    if (fields.contains("binaryDir")) preset.folder = tidy(project_ / macros.expand(fields.value("binaryDir", "")));
    const json variables = fields.value("cacheVariables", json::object());
    for (const auto& [name, variable] : variables.items()) {
      if (!variable.is_null()) preset.options.entries[name] = cache_entry(variable, macros);
    }
    const json environment = fields.value("environment", json::object());
    for (const auto& [name, value] : environment.items()) {
      if (!value.is_null()) preset.environment[name] = macros.expand(value.get<std::string>());
    }
    if (!generator.empty()) preset.options.entries["CMAKE_GENERATOR"] = {"INTERNAL", generator};
    if (const std::string toolchain = macros.expand(fields.value("toolchainFile", "")); !toolchain.empty()) {
      const bool is_in_build = !preset.folder.empty() && is_file(preset.folder / toolchain);
      preset.options.entries["CMAKE_TOOLCHAIN_FILE"] = {"FILEPATH",
                                                        (is_in_build ? preset.folder : project_) / toolchain};
    }
    return preset;
  } catch (const std::exception&) {
    return std::nullopt;
  }

  fs::path project_;
  std::set<fs::path> files_;
  std::vector<Written> written_;
};

}  // namespace

std::vector<Preset> read_presets(const fs::path& project) { return PresetFiles(project).usable(); }

}  // namespace heaplight::runners::native::cmake
