#include "runners/dart/run_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <span>

#include "protocol/error.h"
#include "runners/dart/building/target.h"
#include "runners/process/child.h"
#include "runners/storage/paths.h"
#include "runners/text/words.h"

namespace heaplight::runners::dart {
namespace {

using namespace std::string_view_literals;

constexpr const char* usage = "Write `heaplight run -- dart [OPTIONS] FILE.dart [ARGUMENTS]`, or `-- dart run`.";

/// `dart compile exe` appends the snapshot to a runtime, and ends the file with this.
bool is_compiled_ahead_of_time(const fs::path& file) {
  constexpr std::string_view mark = "\xDC\xDC\xF6\xF6\0\0\0\0"sv;
  std::string end(mark.size(), '\0');
  std::ifstream(file, std::ios::binary).seekg(-std::ssize(mark), std::ios::end).read(end.data(), std::ssize(end));
  return end == mark;
}

void throw_unless_dart(const fs::path& program) {
  if (program.filename() == "dart") return;
  if (program.filename() == "flutter") throw UserError("Heaplight does not start Flutter apps or tests.", attach_step);
  throw UserError(
      fmt::format("{} runs Dart that was compiled ahead of time, and has no VM service to ask.", program.string()),
      fmt::format("Profile it from its source: `heaplight run -- dart FILE.dart`. To see only what its C code "
                  "allocates, run `env {}`.",
                  program.string()));
}

void throw_if_other_verb(const std::string& word) {
  constexpr auto verbs =
      std::to_array<std::string_view>({"analyze", "build", "compile", "create", "devtools", "doc", "fix", "format",
                                       "help", "info", "install", "installed", "language-server", "pub", "uninstall"});
  if (std::ranges::count(verbs, word) == 0) return;
  throw UserError(fmt::format("`dart {}` runs no program of yours.", word), usage);
}

void take_options(std::span<const std::string>& words, std::vector<std::string>& options) {
  constexpr auto with_value = std::to_array<std::string_view>(
      {"-D", "--define", "--packages", "--enable-experiment", "--verbosity", "--resident-compiler-info-file"});
  for (; !words.empty() && words.front().starts_with('-'); words = words.subspan(1)) {
    if (words.front() == "--") continue;
    options.push_back(words.front());
    if (words.size() < 2 || std::ranges::count(with_value, words.front()) == 0) continue;
    options.back() += (words.front() == "-D" ? "" : "=") + words[1];
    words = words.subspan(1);
  }
}

/// `word` is PACKAGE:EXECUTABLE, of which either part may be left out.
fs::path package_executable(const std::string& word, const fs::path& folder, std::vector<std::string>& options) {
  const Packages packages = packages_for(folder);
  if (packages.folder.empty()) {
    throw UserError(fmt::format("{} is in no Dart package{}.", folder.string(),
                                word.empty() ? "" : " and has no file called " + word),
                    usage);
  }
  const std::size_t colon = std::min(word.find(':'), word.size());
  const std::string own = package_name(packages.folder);
  const std::string package = colon == 0 ? own : word.substr(0, colon);
  if (package != own && !packages.roots.contains(package)) {
    throw UserError(
        fmt::format("Found no file or package called {}.", package),
        fmt::format("For bin/{0}.dart, write `dart run :{0}`. A dependency takes `dart pub get`.", package));
  }
  // A dependency lies in pub's cache, where no list of packages is above it.
  if (package != own) options.insert(options.begin(), "--packages=" + packages.config.string());
  const fs::path root = package == own ? packages.folder : packages.roots.at(package);
  return root / "bin" / ((colon < word.size() ? word.substr(colon + 1) : package) + ".dart");
}

/// May add to the VM's `options`.
fs::path script_named(const std::string& word, const fs::path& folder, std::vector<std::string>& options) {
  if (is_file(folder / word)) return folder / word;
  if (word == "test" || word == "test:test") {
    throw UserError("Heaplight profiles Dart tests one by one, not through `dart test`.",
                    "Run `heaplight test FILE_test.dart --name NAME` for one, or `heaplight test --all .` for each.");
  }
  if (contains(word, "@")) {
    throw UserError(fmt::format("{} is a package that Dart would have to download.", word),
                    "Check its source out, and run it from there.");
  }
  return contains(word, ".") || contains(word, "/") ? folder / word : package_executable(word, folder, options);
}

}  // namespace

bool is_dart_command(const std::vector<std::string>& command) {
  if (command.empty()) return false;
  const std::string name = fs::path(command.front()).filename();
  if (name == "dart" || name == "dartaotruntime" || name == "flutter") return true;
  const Command program{.arguments = command};
  return has_program(program) && is_compiled_ahead_of_time(find_program(program));
}

RunCommand parse_run_command(const std::vector<std::string>& command, const fs::path& folder) {
  throw_unless_dart(command.front());
  RunCommand run;
  std::span words = std::span(command).subspan(1);
  take_options(words, run.options);
  if (words.empty()) throw UserError("`dart` was given nothing to run.", usage);
  throw_if_other_verb(words.front());
  if (words.front() == "run") {
    words = words.subspan(1);
    take_options(words, run.options);
  }
  run.script = script_named(words.empty() ? "" : words.front(), folder, run.options);
  if (!is_file(run.script)) {
    throw UserError(fmt::format("There is no file {}.", run.script.lexically_normal().string()), usage);
  }
  // A script that is a link keeps its own name, as it does for Dart.
  run.script = fs::canonical(run.script.parent_path()) / run.script.filename();
  if (!words.empty()) run.arguments.assign(words.begin() + 1, words.end());
  return run;
}

}  // namespace heaplight::runners::dart
