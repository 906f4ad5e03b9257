#include "runners/go/analysis/escapes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <tuple>

#include "protocol/error.h"
#include "protocol/run.pb.h"
#include "runners/go/analysis/escape_report.h"
#include "runners/process/tool.h"
#include "runners/storage/memo.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"
#include "runners/text/words.h"

namespace heaplight::runners::go {
namespace {

bool is_users(const fs::path& file, const BuildSetup& setup) {
  if (file.parent_path() == setup.package.folder) return true;
  std::string_view path = file.native();
  if (lies_in(file, setup.package.module_folder)) path.remove_prefix(setup.package.module_folder.native().size());
  std::error_code error;
  // The module cache puts a version after each module's path.
  return file.is_absolute() && file.extension() == ".go" && !lies_in(file, setup.toolchain.root) &&
         !contains(path, "/vendor/") && !contains(path, "@v") && fs::exists(file, error);
}

/// The value of each -gcflags, in order.
std::vector<std::string> compiler_flags_of(const BuildSetup& setup) {
  constexpr std::string_view name = "-gcflags=";
  std::vector<std::string> values;
  for (const std::string& flag : setup.flags) {
    if (flag.starts_with(name)) values.push_back(flag.substr(name.size()));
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
std::string flag_for(const fs::path& folder, const BuildSetup& setup) {
  std::string kept;
  for (const std::string& value : compiler_flags_of(setup)) {
    const std::size_t equals = value.find('=');
    if (value.empty() || value.starts_with('-')) {
      if (folder == setup.package.folder) kept = value;
    } else if (equals != std::string::npos && covers(value.substr(0, equals), folder, setup)) {
      kept = value.substr(equals + 1);
    }
  }
  // The first equals sign ends the pattern.
  std::string pattern = folder.lexically_relative(setup.folder);
  for (std::size_t at = 0; (at = pattern.find('=', at)) != std::string::npos;) pattern.replace(at, 1, "...");
  // Go replays cached output with paths relative to the folder in which it first ran. The compiler ignores -I, which
  // is here to give each folder its own entry in the cache.
  return fmt::format("-gcflags=./{}={} -m=2 -I={:x}", pattern, kept, std::hash<std::string>()(setup.folder));
}

fs::path kept_output_of(const fs::path& executable) { return executable.string() + ".escapes"; }

/// Go puts a hash of all that it built from within this many bytes of an executable's start.
std::size_t identity_of(const fs::path& executable) {
  std::string start(32 << 10, '\0');
  std::ifstream(executable, std::ios::binary).read(start.data(), std::ssize(start));
  return std::hash<std::string>()(start);
}

/// The build leaves other packages alone: a flag would make it compile a whole module that Go has cached already.
std::string compile(const std::set<fs::path>& folders, const BuildSetup& setup, const fs::path& executable,
                    RunHost& host) {
  if (folders.empty()) return {};
  // It compiles, and links nothing.
  Command command{{setup.toolchain.go, "list", "-e", "-export", "-f={{/**/}}"}, setup.folder, setup.environment};
  command.environment["PWD"] = setup.folder;
  std::vector<std::string>& arguments = command.arguments;
  arguments.insert(arguments.end(), setup.flags.begin(), setup.flags.end());
  for (const fs::path& folder : folders) arguments.push_back(flag_for(folder, setup));
  for (const fs::path& folder : folders) arguments.push_back("./" + folder.lexically_relative(setup.folder).string());

  const Memo memo("go-escapes", setup.package.folder, fmt::format("{}", arguments));
  const std::string stamp = std::to_string(identity_of(executable));
  if (std::optional<std::string> output = memo.read(stamp)) return std::move(*output);
  try {
    throw_if_stopped(host);
    ToolResult result = run_tool(std::move(command), host, ToolOutput::hidden);
    if (result.status.succeeded()) memo.write(result.output, stamp);
    return std::move(result.output);
  } catch (const Cancelled&) {
    return {};
  } catch (const UserError&) {
    return {};
  }
}

/// The hooks that are written into the user's functions have values of their own.
bool is_agents(const Escape& escape) {
  constexpr std::string_view prefix = "heaplight";
  const std::size_t at = escape.text.find(prefix);
  return at != std::string::npos && std::isupper(static_cast<unsigned char>(escape.text[at + prefix.size()])) != 0;
}

}  // namespace

std::string escapes_flag(const BuildSetup& setup) { return flag_for(setup.package.folder, setup); }

std::string keep_escapes(std::string_view build_output, const fs::path& executable) {
  write_text(kept_output_of(executable), build_output);
  return without_report(build_output);
}

void emit_escapes(const BuildSetup& setup, const fs::path& executable, const LinesByFile& lines, RunHost& host) {
  std::set<fs::path> other_folders;
  std::map<std::string, const LinesByFile::value_type*> asked_by_name;
  for (const auto& asked : lines) {
    if (!is_users(asked.first, setup)) continue;
    if (asked.first.parent_path() != setup.package.folder) other_folders.insert(asked.first.parent_path());
    asked_by_name[asked.first] = &asked;
    // An older Go names the overlay's copy of a file.
    asked_by_name[name_for(asked.first) + ".go"] = &asked;
  }
  const std::string output =
      read_text(kept_output_of(executable)).value_or("") + compile(other_folders, setup, executable, host);

  records::Record record;
  std::set<std::tuple<fs::path, int, std::string>> told;
  for (const Escape& escape : read_escapes(output)) {
    const fs::path printed = (setup.folder / escape.file).lexically_normal();
    auto asked = asked_by_name.find(printed);
    if (asked == asked_by_name.end()) asked = asked_by_name.find(printed.filename());
    if (asked == asked_by_name.end()) continue;
    const auto& [file, numbers] = *asked->second;
    if (!numbers.contains(escape.line) || is_agents(escape) || !told.emplace(file, escape.line, escape.text).second) {
      continue;
    }
    records::LineRemark& remark = *record.mutable_line_remarks()->add_remarks();
    remark.set_file(file.string());
    remark.set_line(escape.line);
    remark.set_text(escape.text);
    for (const Escape::Step& step : escape.steps) {
      remark.add_details(step.line > 0 ? fmt::format("{} on line {}", step.text, step.line) : step.text);
    }
  }
  if (record.has_line_remarks()) host.emit(record);
}

}  // namespace heaplight::runners::go
