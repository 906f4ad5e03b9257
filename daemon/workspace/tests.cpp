#include "daemon/workspace/tests.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "daemon/workspace/settings/launches.h"
#include "daemon/workspace/settings/selector.h"
#include "daemon/workspace/timeout.h"
#include "protocol/file.h"
#include "protocol/limits.h"
#include "protocol/text.h"
#include "runners/registry.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

bool is_output_of_dotnet(const fs::path& folder) {
  if (folder.filename() != "bin" && folder.filename() != "obj") return false;
  std::error_code error;
  for (fs::directory_iterator entry(folder.parent_path(), error), end; !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() == ".csproj") return true;
  }
  return false;
}

bool holds_sources(const fs::path& folder) {
  const std::string name = folder.filename();
  if (name.starts_with('.') || name == "node_modules" || name == "_deps" || name == "CMakeFiles") return false;
  if (is_output_of_dotnet(folder)) return false;
  std::error_code ignored;
  if (name == "build" && fs::exists(folder.parent_path() / "pubspec.yaml", ignored)) return false;
  const auto has = [&](const char* file) { return fs::exists(folder / file, ignored); };
  // A project that was configured in place has its cache beside its sources.
  return has("CMakeLists.txt") || !(has("CMakeCache.txt") || has("build.ninja") || has("CACHEDIR.TAG"));
}

std::vector<messages::Test> found_in_text(const fs::path& file, std::string_view text, bool are_programs) {
  std::vector<messages::Test> tests;
  // An editor can send more than `read_source` would read.
  if (text.size() > limits::source_file_bytes) return tests;
  if (const runners::Runner* runner = runners::runner_for_file(file)) {
    for (const runners::FoundTest& test : runner->find_tests(text)) {
      if (test.is_program == are_programs) tests.push_back({test.name, file.string(), test.line, test.end_line});
    }
  }
  return tests;
}

std::string listing(const std::vector<messages::Test>& tests) {
  constexpr std::size_t most_listed = 20;
  std::string text;
  for (std::size_t i = 0; i < std::min(tests.size(), most_listed); ++i) {
    text += fmt::format("\n  {} (line {})", printable(tests[i].name), tests[i].line);
  }
  if (tests.size() > most_listed) text += fmt::format("\n  and {} more", tests.size() - most_listed);
  return text;
}

/// A file's entry point is meant only at its own lines, or if the file has no test.
const messages::Test& test_at(const std::vector<messages::Test>& tests, const std::vector<messages::Test>& programs,
                              const TestChoice& choice) {
  const std::string file = choice.file.string();
  for (const auto* found : {&tests, &programs}) {
    const messages::Test* innermost = nullptr;
    for (const messages::Test& test : *found) {
      if (choice.line < test.line || test.end_line < choice.line) continue;
      if (innermost == nullptr || test.line > innermost->line) innermost = &test;
    }
    if (innermost != nullptr) return *innermost;
  }
  if (tests.empty() && !programs.empty() && choice.line == 0) return programs.front();
  if (tests.empty() && programs.empty()) {
    throw UserError(fmt::format("Found no test in {}.", file),
                    "If it has one that cannot be seen in its text, give its name as the framework spells it. "
                    "`heaplight list --framework` shows those names.");
  }
  if (choice.line == 0 && tests.size() == 1) return tests.front();
  throw UserError(choice.line == 0 ? fmt::format("{} has {} tests.", file, tests.size())
                                   : fmt::format("Line {} of {} is not within a test.", choice.line, file),
                  "Choose one, as FILE:LINE or with --name:" + listing(tests) + listing(programs));
}

/// The line that names a test, if `line` is one of the attributes above it.
std::int64_t line_meant(const runners::Runner& runner, std::string_view text, std::int64_t line) {
  if (line == 0 || text.size() > limits::source_file_bytes) return line;
  for (const runners::FoundTest& test : runner.find_tests(text)) {
    if (test.line - test.lines_above <= line && line < test.line) return test.line;
  }
  return line;
}

/// Of several with one name, the one at `line` or else the first. Null if there is none.
const messages::Test* find_named(const std::vector<messages::Test>& tests, const std::string& name, std::int64_t line) {
  const messages::Test* found = nullptr;
  for (const messages::Test& test : tests) {
    if (test.name == name && (found == nullptr || (test.line <= line && line <= test.end_line))) found = &test;
  }
  return found;
}

}  // namespace

std::string read_source(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_other(file, ignored)) {
    throw UserError(fmt::format("{} is a device or a pipe.", file.string()), "Name a source file.");
  }
  return decode_text(InputFile(file).read_rest(limits::source_file_bytes));
}

std::vector<messages::Test> tests_in_text(const fs::path& file, std::string_view text) {
  return found_in_text(file, text, false);
}

std::vector<messages::Test> programs_in_text(const fs::path& file, std::string_view text) {
  return found_in_text(file, text, true);
}

std::vector<fs::path> source_files_under(const fs::path& root) {
  std::vector<fs::path> files;
  for (std::vector<fs::path> folders{root}; !folders.empty();) {
    std::error_code error;
    fs::directory_iterator entry(folders.back(), error);
    if (error && folders.back() == root) {
      throw UserError(fmt::format("Cannot read {}: {}.", root.string(), error.message()), "Check its permissions.");
    }
    folders.pop_back();
    for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
      std::error_code ignored;
      if (fs::is_directory(entry->symlink_status(ignored))) {
        if (holds_sources(entry->path())) folders.push_back(entry->path());
      } else if (runners::runner_for_file(entry->path()) != nullptr) {
        files.push_back(entry->path());
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<messages::Test> tests_under(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return tests_in_text(path, read_source(path));
  std::vector<messages::Test> tests;
  for (const fs::path& file : source_files_under(path)) {
    try {
      std::ranges::move(tests_in_text(file, read_source(file)), std::back_inserter(tests));
    } catch (const UserError&) {
      // A dangling link or someone else's file should not hide the rest of a project.
      continue;
    }
  }
  return tests;
}

ChosenTest resolve(TestChoice choice) {
  const std::string saved_text = read_source(choice.file);
  const runners::Runner* runner = runners::runner_for_file(choice.file);
  if (runner == nullptr) {
    throw UserError(fmt::format("Heaplight does not know tests in a file like {}.", choice.file.string()),
                    "Name a test's source file, or profile a program with `heaplight run`.");
  }
  const std::string& text = choice.open_text ? *choice.open_text : saved_text;
  choice.line = line_meant(*runner, text, choice.line);
  const std::vector<messages::Test> tests = tests_in_text(choice.file, text);
  const std::vector<messages::Test> programs = programs_in_text(choice.file, text);
  // A name is not held against the text: the framework knows tests that no source line spells out.
  const std::string name = choice.name.empty() ? test_at(tests, programs, choice).name : choice.name;
  const messages::Test* test = find_named(tests, name, choice.line);
  const messages::Test* program = test == nullptr ? find_named(programs, name, choice.line) : nullptr;
  const messages::Test* named = test != nullptr ? test : program;
  const std::int64_t line = named != nullptr ? named->line : std::min(choice.line, std::ssize(text));

  runners::TestRequest request{
      project_path(choice.file), name, static_cast<int>(line), choice.build, choice.choose_build, choice.sample_bytes,
      program != nullptr};
  request = configured(std::move(request), choice.launch);
  const auto without_last_line_end = [](std::string_view whole) {
    return whole.substr(0, whole.find_last_not_of('\n') + 1);
  };
  return {runner, std::move(request), without_last_line_end(text) != without_last_line_end(saved_text)};
}

ChosenTest resolve_file(const fs::path& file, EditorSettings editor_settings) {
  return resolve({.file = file, .name = file.filename(), .launch = {.editor_settings = std::move(editor_settings)}});
}

void profile_chosen(const ChosenTest& test, runners::RunHost& host) {
  run_within(test.request.launch.timeout, host,
             [&](runners::RunHost& timed) { test.runner->profile_test(test.request, timed); });
}

}  // namespace heaplight::workspace
