#include "runners/go/analysis/escapes.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <tuple>

#include "protocol/error.h"
#include "protocol/run.pb.h"
#include "runners/go/analysis/escape_report.h"
#include "runners/process/tool.h"
#include "runners/words.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;

bool is_under(const fs::path& path, const fs::path& folder) {
  return !folder.empty() && path.native().starts_with((folder / "").native());
}

bool is_users(const fs::path& file, const BuildSetup& setup) {
  if (file.parent_path() == setup.package.folder) return true;
  std::string_view path = file.native();
  if (is_under(file, setup.package.module_folder)) path.remove_prefix(setup.package.module_folder.native().size());
  std::error_code error;
  // The module cache puts a version after each module's path.
  return file.is_absolute() && file.extension() == ".go" && !is_under(file, setup.toolchain.root) &&
         !contains(path, "/vendor/") && !contains(path, "@v") && fs::exists(file, error);
}

Command go_command(const BuildSetup& setup, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), setup.toolchain.go);
  Command command{std::move(arguments), setup.folder, setup.environment};
  // Go takes its folder's name from here, and relative paths must mean the same to both of us.
  command.environment["PWD"] = setup.folder;
  return command;
}

/// As Go splits GOFLAGS: at spaces, but for a word that starts with a quote.
std::vector<std::string> split_quoted(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
    const bool is_quoted = text[at] == '"' || text[at] == '\'';
    const std::size_t start = is_quoted ? at + 1 : at;
    const std::size_t end = is_quoted ? text.find(text[at], start) : text.find_first_of(" \t\r\n", start);
    words.emplace_back(text.substr(start, end - start));
    at = start + words.back().size() + 1;
  }
  return words;
}

/// The value of each -gcflags, in the order in which Go reads them.
std::vector<std::string> compiler_flags_of(const BuildSetup& setup, RunHost& host) {
  std::vector<std::string> flags =
      split_quoted(run_tool(go_command(setup, {"env", "GOFLAGS"}), host, ToolOutput::hidden).output);
  flags.insert(flags.end(), setup.flags.begin(), setup.flags.end());
  std::vector<std::string> values;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string flag = flags[i].substr(flags[i].starts_with("--") ? 1 : 0);
    if (flag.starts_with("-gcflags=")) values.push_back(flag.substr(flag.find('=') + 1));
    if (flag == "-gcflags" && i + 1 < flags.size()) values.push_back(flags[++i]);
  }
  return values;
}

/// In a pattern of Go's, "..." is any text, and "a/..." covers "a" too.
bool fits(std::string pattern, const std::string& path) {
  if (pattern.ends_with("/...") && fits(pattern.substr(0, pattern.size() - 4), path)) return true;
  for (std::size_t at = 0; (at = pattern.find("...", at)) != std::string::npos;) pattern.replace(at, 3, "*");
  return fnmatch(pattern.c_str(), path.c_str(), 0) == 0;
}

bool covers(const std::string& pattern, const fs::path& folder, const BuildSetup& setup) {
  if (pattern == "all" || pattern == "work") return true;
  const auto joined = [](const fs::path& start, const fs::path& rest) {
    return (start / rest / "").lexically_normal().parent_path().string();
  };
  if (pattern.starts_with('.') && !pattern.starts_with("...")) return fits(joined(setup.folder, pattern), folder);
  return fits(pattern, joined(setup.package.import_path, folder.lexically_relative(setup.package.folder)));
}

/// Only the last -gcflags that covers a package counts, so ours repeats the user's: -N and -l change what escapes.
std::string flag_for(const fs::path& folder, const std::vector<std::string>& users_flags, const BuildSetup& setup) {
  std::string kept;
  for (const std::string& value : users_flags) {
    const std::size_t equals = value.find('=');
    if (value.empty() || value.starts_with('-')) {
      if (folder == setup.package.folder) kept = value;
    } else if (equals != std::string::npos && covers(value.substr(0, equals), folder, setup)) {
      kept = value.substr(equals + 1);
    }
  }
  // Go replays cached output with paths relative to the folder in which it first ran. The compiler ignores -I, which
  // is here to give each folder its own entry in the cache.
  return fmt::format("-gcflags=./{}={} -m=2 -I={:x}", folder.lexically_relative(setup.folder).string(), kept,
                     std::hash<std::string>()(setup.folder));
}

/// `go list -export` compiles, and links nothing.
std::string compile(const BuildSetup& setup, const std::set<fs::path>& folders, bool with_tests, RunHost& host) {
  std::vector<std::string> arguments = {"list", "-export", "-f={{if false}}{{end}}"};
  if (with_tests) arguments.emplace_back("-test");
  arguments.insert(arguments.end(), setup.flags.begin(), setup.flags.end());
  const std::vector<std::string> users_flags = compiler_flags_of(setup, host);
  for (const fs::path& folder : folders) arguments.push_back(flag_for(folder, users_flags, setup));
  const Package& package = setup.package;
  if (package.import_path == "command-line-arguments") {
    for (const auto* files : {&package.files, &package.test_files, &package.external_test_files}) {
      arguments.insert(arguments.end(), files->begin(), files->end());
    }
  } else {
    arguments.push_back("./" + package.folder.lexically_relative(setup.folder).string());
  }
  return run_tool(go_command(setup, std::move(arguments)), host, ToolOutput::hidden).output;
}

}  // namespace

void emit_escapes(const BuildSetup& setup, const LinesByFile& lines, RunHost& host) {
  std::set<fs::path> folders;
  bool with_tests = false;
  for (const auto& [file, numbers] : lines) {
    if (!is_users(file, setup)) continue;
    folders.insert(file.parent_path());
    with_tests = with_tests || file.native().ends_with("_test.go");
  }
  if (folders.empty()) return;
  std::string output;
  try {
    output = compile(setup, folders, with_tests, host);
  } catch (const Cancelled&) {
    return;
  } catch (const UserError&) {
    return;
  }
  records::Record record;
  std::set<std::tuple<fs::path, int, std::string>> told;
  for (const Escape& escape : read_escapes(output)) {
    const auto asked = lines.find((setup.folder / escape.file).lexically_normal());
    if (asked == lines.end() || !asked->second.contains(escape.line) || !folders.contains(asked->first.parent_path()) ||
        !told.emplace(asked->first, escape.line, escape.text).second) {
      continue;
    }
    records::LineRemark& remark = *record.mutable_line_remarks()->add_remarks();
    remark.set_file(asked->first.string());
    remark.set_line(escape.line);
    remark.set_text(escape.text);
    for (const std::string& step : escape.steps) remark.add_details(step);
  }
  if (record.has_line_remarks()) host.emit(record);
}

}  // namespace heaplight::runners::go
