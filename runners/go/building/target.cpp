#include "runners/go/building/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

#include "runners/go/building/go_command.h"
#include "runners/go/source/functions.h"
#include "runners/not_in_build.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr const char* source_fields = "Dir,ImportPath,Name,Module,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles";

std::string advice_to_install() {
  return fmt::format("Install Go 1.{} or later (https://go.dev/dl), and put it first on PATH.", oldest_minor_version);
}

/// Of "go1.22.3" or "devel go1.27-abcdef". Go before 1.16 gives no version, and that is 0.
int minor_version_of(std::string_view version) {
  constexpr std::string_view prefix = "go1.";
  int minor = 0;
  if (const std::size_t at = version.find(prefix); at != std::string_view::npos) {
    std::from_chars(version.begin() + at + prefix.size(), version.end(), minor);
  }
  return minor;
}

/// All of a target but its package.
struct Surroundings {
  Target target;
  bool lacks_module = false;  ///< Go wants one here, and there is none.
};

Surroundings look_around(const RunBuild& build, const Launch& launch, Scope scope, RunHost& host) {
  Target target{.setup = {.toolchain = {.go = build.go}, .folder = build.folder}, .scope = scope};
  BuildSetup& setup = target.setup;
  setup.environment.insert(launch.environment.begin(), launch.environment.end());
  // Go spells paths as this does, so they match the user's even through a symbolic link.
  setup.environment["PWD"] = build.folder;
  if (build.go == "go" && fs::is_directory(build.folder) && !has_program(go_command(setup, {}))) {
    throw UserError("There is no `go` on PATH.", advice_to_install());
  }
  setup.toolchain.go = find_program(go_command(setup, {}));

  // In the package's folder, since its go.mod may choose another toolchain.
  const json variables =
      ask_go(setup, {"env", "-json", "GOROOT", "GOVERSION", "GOFLAGS", "GOMOD", "GOWORK"}, host).front();
  const std::string version = variables.value("GOVERSION", "");
  setup.toolchain.root = variables.value("GOROOT", "");
  setup.toolchain.minor_version = minor_version_of(version);
  if (setup.toolchain.minor_version < oldest_minor_version) {
    throw UserError(
        fmt::format("{} is {}, and the oldest Go that Heaplight can profile with is 1.{}.", setup.toolchain.go.string(),
                    version.empty() ? "older than go1.16" : version, oldest_minor_version),
        advice_to_install());
  }
  setup.flags = build_flags(launch, scope, build.flags, variables.value("GOFLAGS", ""));
  if (const std::string work = variables.value("GOWORK", ""); work != "off") target.workspace = work;
  const bool lacks_module = variables.value("GOMOD", "") == "/dev/null" && target.workspace.empty();
  return {std::move(target), lacks_module};
}

std::vector<json> list(const BuildSetup& setup, std::vector<std::string> arguments,
                       const std::vector<std::string>& operands, RunHost& host) {
  // Faults of the code are left for the build, which tells them better.
  arguments.insert(arguments.begin(), {"list", "-e"});
  arguments.insert(arguments.end(), setup.flags.begin(), setup.flags.end());
  arguments.insert(arguments.end(), operands.begin(), operands.end());
  return ask_go(setup, std::move(arguments), host);
}

std::vector<fs::path> files_in(const json& listed, std::initializer_list<const char*> fields) {
  const fs::path folder = listed.value("Dir", "");
  std::vector<fs::path> files;
  for (const char* field : fields) {
    for (const std::string& name : listed.value(field, std::vector<std::string>())) files.push_back(folder / name);
  }
  return files;
}

std::string error_in(const json& listed) {
  const json error = listed.value("Error", json::object());
  const std::string place = error.value("Pos", "");
  return (place.empty() ? "" : place + ": ") + error.value("Err", "");
}

/// Returns all that Go says of it.
json choose_package(Target& target, std::vector<std::string> operands, RunHost& host) {
  target.operands = std::move(operands);
  const std::vector<json> packages =
      list(target.setup, {"-find", fmt::format("-json={},IgnoredGoFiles,InvalidGoFiles,Error", source_fields)},
           target.operands, host);
  if (packages.size() > 1) {
    throw UserError(fmt::format("{} stands for {} packages.", target.operands.front(), packages.size()),
                    "Name one main package.");
  }
  const json& listed = packages.front();
  const Package& package =
      target.setup.package = {.import_path = listed.value("ImportPath", ""),
                              .name = listed.value("Name", ""),
                              .folder = listed.value("Dir", ""),
                              .module_folder = listed.value("Module", json::object()).value("Dir", ""),
                              .files = files_in(listed, {"GoFiles", "CgoFiles"}),
                              .test_files = files_in(listed, {"TestGoFiles"}),
                              .external_test_files = files_in(listed, {"XTestGoFiles"})};
  target.project = package.module_folder.empty() ? package.folder : package.module_folder;
  const fs::path workspace = target.workspace.parent_path();
  if (!workspace.empty() && (target.project / "").native().starts_with((workspace / "").native())) {
    target.project = workspace;
  }
  return listed;
}

UserError no_package(const Target& target, const json& listed) {
  const ToolResult result{.status = {.code = 1}, .output = error_in(listed)};
  const std::string& operand = target.operands.front();
  return {fmt::format("Go cannot build {}: {}", operand == "." ? target.setup.folder.string() : operand,
                      reason_for(result, target.setup.folder)),
          "Fix that and run again."};
}

bool has_file(const std::vector<fs::path>& files, const fs::path& file) {
  return std::ranges::count(files, file.filename(), &fs::path::filename) > 0;
}

/// The expression of the file's `//go:build` line; empty if it has none.
std::string constraint_of(const fs::path& file) {
  constexpr std::string_view directive = "//go:build ";
  const std::string text = read_text(file).value_or("");
  for (const std::string& line : split(text.substr(0, outline_of(text).package_end_offset), "\r\n")) {
    if (const std::size_t at = line.find(directive); at != std::string::npos) return line.substr(at + directive.size());
  }
  return {};
}

NotInBuild left_out(const fs::path& file) {
  if (const std::string constraint = constraint_of(file); !constraint.empty()) {
    return {fmt::format("Go leaves {} out of this build: it has `//go:build {}`.", file.string(), constraint),
            "Give the tags that it needs, as in --build-flag=-tags=NAME, in `build_flags` of heaplight.toml or in the "
            "editor's go.buildTags."};
  }
  return {fmt::format("Go leaves {} out of this build.", file.string()),
          "Check whether its name starts with _ or a dot or ends in that of another system, or whether it needs cgo."};
}

bool has_main(const fs::path& file) {
  const auto is_main = [](const Function& function) { return function.name == "main" && function.receiver.empty(); };
  return std::ranges::any_of(outline_of(read_text(file).value_or("")).functions, is_main);
}

void add_names(const std::vector<fs::path>& files, std::vector<std::string>& names) {
  for (const fs::path& file : files) names.push_back(file);
}

}  // namespace

Target target_of(const TestRequest& request, RunHost& host) {
  const fs::path& file = request.file;
  if (!request.is_program && !file.native().ends_with("_test.go")) {
    throw NotInBuild(fmt::format("Go looks for no tests in {}.", file.string()),
                     "Tests belong in a file whose name ends in _test.go.");
  }
  auto [target, lacks_module] = look_around({.folder = file.parent_path()}, request.launch,
                                            request.is_program ? Scope::program : Scope::test, host);

  // Without a module, Go builds only files that are named. Its older mode can tell which belong together.
  Target whole = target;
  if (lacks_module) whole.setup.environment["GO111MODULE"] = "off";
  const json listed = choose_package(whole, {"."}, host);
  const Package& package = whole.setup.package;
  std::vector<std::string> names;
  add_names(package.files, names);
  if (!request.is_program) {
    add_names(package.test_files, names);
    add_names(package.external_test_files, names);
  }

  // Programs of one file often lie beside a package, or beside each other.
  if (request.is_program && (constraint_of(file) == "ignore" ||
                             (has_file(package.files, file) && std::ranges::count_if(package.files, has_main) > 1))) {
    choose_package(target, {file}, host);
    return target;
  }
  if (package.folder.empty()) throw no_package(whole, listed);
  if (!has_file({names.begin(), names.end()}, file)) {
    if (has_file(files_in(listed, {"InvalidGoFiles"}), file)) throw no_package(whole, listed);
    throw left_out(file);
  }
  if (!lacks_module) return whole;
  choose_package(target, names, host);
  return target;
}

Target target_of(const RunBuild& build, const Launch& launch, RunHost& host) {
  Target target = look_around(build, launch, Scope::program, host).target;
  const json listed = choose_package(target, build.operands, host);
  const Package& package = target.setup.package;
  if (package.files.empty() || package.name.empty()) throw no_package(target, listed);
  if (package.name != "main") {
    throw UserError(fmt::format("{} is package {}, so it is no program.", target.name(), package.name),
                    "Name a main package, or profile a test with `heaplight test`.");
  }
  return target;
}

std::vector<fs::path> inputs_of(const Target& target, RunHost& host) {
  const std::string fields =
      "-json=Dir,Standard,Module,GoFiles,CgoFiles,InvalidGoFiles,CFiles,CXXFiles,HFiles,SFiles,"
      "SysoFiles,EmbedFiles";
  const std::string tests = target.scope == Scope::test ? "-test" : "-test=false";
  const Package& package = target.setup.package;
  std::vector<fs::path> files{target.workspace};
  // Go lists no variant for tests that it cannot parse, and it is then that their saving matters most.
  if (target.scope == Scope::test) {
    files.insert(files.end(), package.test_files.begin(), package.test_files.end());
    files.insert(files.end(), package.external_test_files.begin(), package.external_test_files.end());
  }
  for (const json& listed : list(target.setup, {"-deps", tests, fields}, target.operands, host)) {
    const json module = listed.value("Module", json::object());
    // What lies in the module cache never changes.
    const bool is_cached = contains(listed.value("Dir", ""), "@" + module.value("Version", "\n"));
    if (listed.value("Standard", false) || is_cached) continue;
    files.emplace_back(module.value("GoMod", ""));
    for (const fs::path& file : files_in(listed, {"GoFiles", "CgoFiles", "InvalidGoFiles", "CFiles", "CXXFiles",
                                                  "HFiles", "SFiles", "SysoFiles", "EmbedFiles"})) {
      // The main function of the tests is generated, in Go's cache.
      if (file.native().starts_with(listed.value("Dir", ""))) files.push_back(file);
    }
  }
  std::set<fs::path> real;
  for (const fs::path& file : files) {
    std::error_code error;
    if (fs::path path = fs::canonical(file, error); !error) real.insert(std::move(path));
  }
  return {real.begin(), real.end()};
}

}  // namespace heaplight::runners::go
