#include "runners/native/cmake/ctest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "runners/native/builds/first_error.h"
#include "runners/native/cmake/ctest_scripts.h"
#include "runners/process/tool.h"
#include "runners/storage/memo.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"

namespace heaplight::runners::native::cmake {
namespace {

using nlohmann::json;
using Words = std::vector<std::string>;

std::pair<std::string, std::string> cut(const std::string& text, char separator) {
  const std::size_t at = text.find(separator);
  return {text.substr(0, at), at == std::string::npos ? "" : text.substr(at + 1)};
}

/// Each is NAME=OPERATION:VALUE, as ENVIRONMENT_MODIFICATION defines them.
void modify_environment(Command& command, const Words& modifications) {
  const Command unmodified = command;
  for (const std::string& modification : modifications) {
    const auto [name, change] = cut(modification, '=');
    const auto [operation, value] = cut(change, ':');
    const std::string old = variable_of(command, name).value_or("");
    const char* separator = "";
    if (!old.empty() && operation.starts_with("path_list_")) separator = ":";
    if (!old.empty() && operation.starts_with("cmake_list_")) separator = ";";

    if (operation == "reset") command.environment[name] = variable_of(unmodified, name);
    if (operation == "set") command.environment[name] = value;
    if (operation == "unset") command.environment[name] = std::nullopt;
    if (operation.ends_with("_append")) command.environment[name] = fmt::format("{}{}{}", old, separator, value);
    if (operation.ends_with("_prepend")) command.environment[name] = fmt::format("{}{}{}", value, separator, old);
  }
}

json property(const json& test, std::string_view name, const json& otherwise) {
  for (const json& entry : test.value("properties", json::array())) {
    if (entry.at("name").get<std::string>() == name) return entry.at("value");
  }
  return otherwise;
}

/// As in `sh -c "PROGRAM | tee log"`, but not as the start of a longer name.
bool mentions(const std::string& argument, const std::string& program) {
  const std::size_t start = argument.find(program);
  if (start == std::string::npos) return false;
  const char next = argument[start + program.size()];
  return next == '\0' || std::string_view(" \t\"';|&<>)").find(next) != std::string_view::npos;
}

std::optional<Invocation> invocation_in(const json& test, const Executable& executable, const BuildFolder& build) {
  Invocation invocation;
  Command& command = invocation.command;
  command.arguments = test.value("command", Words());
  // CTest takes a relative folder from where it was started.
  command.directory =
      build.path() / property(test, "WORKING_DIRECTORY", executable.binary_folder.string()).get<std::string>();

  const auto program = std::ranges::find_if(command.arguments, [&](const fs::path& argument) {
    return argument.filename() == executable.file.filename() && is_same(command.directory / argument, executable.file);
  });
  if (program != command.arguments.end()) {
    invocation.program_index = program - command.arguments.begin();
  } else if (std::ranges::any_of(command.arguments,
                                 [&](const auto& word) { return mentions(word, executable.file); })) {
    invocation.program_index = std::nullopt;
  } else {
    return std::nullopt;
  }

  command.environment = build.environment();
  for (const std::string& setting : property(test, "ENVIRONMENT", json::array()).get<Words>()) {
    const auto [name, value] = cut(setting, '=');
    command.environment[name] = setting == name ? std::nullopt : std::optional(value);
  }
  modify_environment(command, property(test, "ENVIRONMENT_MODIFICATION", json::array()).get<Words>());
  if (const auto fixtures = property(test, "FIXTURES_REQUIRED", json::array()).get<Words>(); !fixtures.empty()) {
    invocation.notes.push_back(
        {Notes::Level::info,
         {fmt::format("CTest would first set up {}, which Heaplight does not do.", fmt::join(fixtures, " and ")),
          "If the test needs that, run the set-up tests with ctest first."}});
  }
  return invocation;
}

/// CTest overwrites the log of the user's last test run even when it only lists, so it runs somewhere else.
class Vantage {
 public:
  explicit Vantage(const fs::path& tests) : folder_(cache_folder() / "ctest" / name_for(tests)) {
    write_text(folder_ / "CTestTestfile.cmake", fmt::format("subdirs([==[{}]==])\n", tests.string()));
  }
  ~Vantage() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }
  Vantage(const Vantage&) = delete;
  Vantage& operator=(const Vantage&) = delete;

  [[nodiscard]] const fs::path& path() const { return folder_; }

 private:
  fs::path folder_;
};

ToolResult show_tests(const fs::path& folder, const Executable& executable, const BuildFolder& build, RunHost& host) {
  const Vantage vantage(folder);
  Command ctest = build.command("ctest");
  ctest.directory = vantage.path();
  ctest.arguments.emplace_back("--show-only=json-v1");
  if (!executable.configuration.empty())
    ctest.arguments.insert(ctest.arguments.end(), {"-C", executable.configuration});
  return run_tool(ctest, host, ToolOutput::hidden);
}

/// The tests in CTest's output that run the executable. Null unless it holds a list of tests.
json tests_in(std::string_view output, const Executable& executable, const BuildFolder& build) {
  // Warnings and a project's own messages may stand on either side of it.
  const std::size_t start = output.find("{\n  \"backtraceGraph\"");
  const std::size_t end = output.find("\n}", start);
  if (end == std::string_view::npos) return nullptr;
  try {
    json tests = json::array();
    json document = json::parse(output.substr(start, end + 2 - start));
    for (json& test : document.at("tests")) {
      if (invocation_in(test, executable, build)) tests.push_back(std::move(test));
    }
    return tests;
  } catch (const json::exception&) {
    return nullptr;
  }
}

struct Listing {
  std::vector<Invocation> invocations;
  std::optional<std::string> error;
};

/// Null if the memo is out of date, or damaged.
json recalled_tests(const Memo& memo, const std::optional<std::string>& stamp) {
  const json tests = json::parse(stamp ? memo.read(*stamp).value_or("") : "", nullptr, /*allow_exceptions=*/false);
  return tests.is_array() ? tests : json();
}

/// CTest takes longer to start than many a test to run, so it is asked only when its scripts have changed.
Listing list_tests(const fs::path& folder, const Executable& executable, const BuildFolder& build, RunHost& host) {
  const Memo memo("ctest-listings", executable.file, folder.native());
  const auto current_stamp = [&] {
    std::optional<std::string> stamp = stamp_of_tests(folder, executable.file);
    // CTest gives a wrapper's full path.
    if (stamp) *stamp += executable.configuration + variable_of(build.command("ctest"), "PATH").value_or("");
    return stamp;
  };
  json tests = recalled_tests(memo, current_stamp());
  if (tests.is_null()) {
    const ToolResult result = show_tests(folder, executable, build, host);
    tests = tests_in(result.output, executable, build);
    if (tests.is_null()) return {.error = first_error(result.output, folder)};
    // Discovery has written scripts of its own by now.
    if (const auto stamp = current_stamp()) memo.write(tests.dump(), *stamp);
  }
  Listing listing;
  for (const json& test : tests) {
    if (auto invocation = invocation_in(test, executable, build)) listing.invocations.push_back(std::move(*invocation));
  }
  return listing;
}

}  // namespace

std::vector<Invocation> invocations_of(const Executable& executable, const BuildFolder& build, RunHost& host) {
  Invocation plain{.command = {{executable.file}, executable.binary_folder, build.environment()}};
  // The target's own folder nearly always has its tests, and a whole project's can take long to discover.
  std::vector<fs::path> folders = {executable.binary_folder};
  if (!is_same(executable.binary_folder, build.path())) folders.push_back(build.path());

  for (const fs::path& folder : folders) {
    if (!is_file(folder / "CTestTestfile.cmake")) continue;
    Listing listing = list_tests(folder, executable, build, host);
    if (!listing.invocations.empty()) return std::move(listing.invocations);
    if (!listing.error) continue;
    plain.notes = {{Notes::Level::warning,
                    {fmt::format("The test ran without CTest's folder and environment, since CTest could not list "
                                 "its tests: {}",
                                 *listing.error),
                     fmt::format("Run `ctest -N` in {} to see why.", folder.string())}}};
    break;
  }
  return {plain};
}

}  // namespace heaplight::runners::native::cmake
