#include "runners/go/building/overlay.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "protocol/error.h"
#include "protocol/nesting.h"
#include "protocol/text.h"
#include "runners/go/analysis/escapes.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;

/// For a path that Go would read, the file that it reads instead; empty if it is to find none.
using Replacements = std::map<fs::path, fs::path>;

Replacements users_replacements(const BuildSetup& setup) {
  const std::string name = value_in(setup.flags, "-overlay").value_or("");
  if (name.empty()) return {};
  const auto absolute = [&](const std::string& path) {
    return path.empty() ? fs::path() : (setup.folder / path).lexically_normal();
  };
  try {
    const auto overlay = nlohmann::json::parse(json_unless_too_deep(read_text(absolute(name)).value_or("")));
    Replacements replacements;
    for (const auto& [field, value] : overlay.items()) {
      if (ascii_lowercase(field) != "replace" || value.is_null()) continue;
      for (const auto& [path, file] : value.items())
        replacements[absolute(path)] = absolute(file.is_null() ? "" : file);
    }
    return replacements;
  } catch (const nlohmann::json::exception&) {
    throw UserError(fmt::format("{} cannot be read as an overlay.", absolute(name).string()),
                    "See -overlay in `go help build`.");
  }
}

/// Of the text that the compiler would see, which for a file in the user's overlay lies elsewhere.
Instrumentation instrument_replaced(const Target& target, const Replacements& replacements) {
  BuildSetup setup = target.setup;
  Replacements originals;
  for (auto* files : {&setup.package.files, &setup.package.test_files, &setup.package.external_test_files}) {
    for (fs::path& file : *files) {
      const auto replaced = replacements.find(file);
      if (replaced == replacements.end()) continue;
      originals[replaced->second] = file;
      file = replaced->second;
    }
  }
  Instrumentation instrumentation = instrument(setup, target.scope);
  for (const auto& [replacement, original] : originals) {
    if (auto file = instrumentation.files.extract(replacement)) instrumentation.files[original] = file.mapped();
  }
  return instrumentation;
}

/// Of several -ldflags Go takes the last that matches the package, so each gets Heaplight's.
void add_linker_flags(std::vector<std::string> added, Flags& flags) {
  // Nothing reads DWARF, which is much of a link's time.
  added.emplace_back("-w");
  std::vector<std::string> values = extract(flags, "-ldflags");
  values.insert(values.begin(), "");
  for (const std::string& value : values) {
    flags.push_back(fmt::format("-ldflags={}{}{}", value, value.empty() ? "" : " ", fmt::join(added, " ")));
  }
}

}  // namespace

std::vector<std::string> instrumented_arguments(const Target& target, const fs::path& folder) {
  Replacements replacements = users_replacements(target.setup);
  const Instrumentation instrumentation = instrument_replaced(target, replacements);

  std::vector<std::string> operands = target.operands;
  const Package& package = target.setup.package;
  std::set<fs::path> known;
  for (const auto& files : {package.files, package.test_files, package.external_test_files}) {
    known.insert(files.begin(), files.end());
  }
  std::set<fs::path> written;
  for (const auto& [path, text] : instrumentation.files) {
    const fs::path copy = folder / (name_for(path) + path.extension().string());
    if (read_text(copy) != text) write_text(copy, text);
    replacements[path] = copy;
    written.insert(copy);
    if (target.is_list_of_files() && path.parent_path() == package.folder && !known.contains(path)) {
      // Go wants the folder of all the files spelled alike.
      operands.push_back(fs::path(operands.front()).replace_filename(path.filename()));
    }
  }
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
    if (!written.contains(file)) fs::remove(file, ignored);
  }

  nlohmann::json overlay;
  for (const auto& [path, file] : replacements) overlay["Replace"][path.string()] = file.string();
  const fs::path overlay_file = folder / "overlay.json";
  write_text(overlay_file, overlay.dump(1, ' ', false, nlohmann::json::error_handler_t::replace));

  Flags arguments = target.setup.flags;
  extract(arguments, "-overlay");
  arguments.push_back("-overlay=" + overlay_file.string());
  add_linker_flags(instrumentation.linker_flags, arguments);
  arguments.push_back(escapes_flag(target.setup));
  arguments.insert(arguments.end(), operands.begin(), operands.end());
  return arguments;
}

}  // namespace heaplight::runners::go
