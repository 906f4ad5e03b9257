#include "runners/native/builds/build_systems.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <span>

#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::native {
namespace {

using Names = std::span<const char* const>;
using nlohmann::json;

constexpr std::array make_files = {"GNUmakefile", "makefile", "Makefile"};
constexpr std::array meson_files = {"meson.build"};
constexpr std::array bazel_roots = {"MODULE.bazel", "WORKSPACE.bazel", "WORKSPACE"};
constexpr std::array bazel_packages = {"BUILD.bazel", "BUILD"};
constexpr std::array option_files = {"meson.options", "meson_options.txt", ".bazelrc"};
constexpr std::array meson_build_marks = {"meson-info/meson-info.json"};
constexpr std::array cmake_build_marks = {"CMakeCache.txt"};

bool has_any(const fs::path& folder, Names names) {
  return std::ranges::any_of(names, [&](const char* name) { return is_file(folder / name); });
}

/// `folder` or the nearest above it that has one of the files. Empty if there is none.
fs::path nearest_with(Names names, fs::path folder) {
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (has_any(folder, names)) return folder;
  }
  return {};
}

/// Meson's tests of the executable, but for those that run it through another program.
std::vector<Invocation> meson_invocations(const fs::path& build, const fs::path& executable) {
  std::vector<Invocation> invocations;
  try {
    for (const json& test : json::parse(read_text(build / "meson-info/intro-tests.json").value_or("[]"))) {
      Command command{.arguments = test.at("cmd").get<std::vector<std::string>>(), .directory = build};
      if (command.arguments.empty() || !is_same(command.arguments.front(), executable)) continue;
      if (const json& folder = test.at("workdir"); folder.is_string()) command.directory = folder.get<std::string>();
      for (const auto& [name, value] : test.at("env").get<std::map<std::string, std::string>>())
        command.environment[name] = value;
      invocations.push_back({std::move(command)});
    }
  } catch (const json::exception&) {
    invocations.clear();
  }
  if (invocations.empty()) invocations.push_back({{{executable}, build}});
  return invocations;
}

std::string meson_build_type(const fs::path& build) {
  try {
    for (const json& option : json::parse(read_text(build / "meson-info/intro-buildoptions.json").value_or("[]"))) {
      if (option.at("name") == "buildtype") return option.at("value").get<std::string>();
    }
    return "";
  } catch (const json::exception&) {
    return "";
  }
}

/// The name in `path` that follows `name`; empty if there is none.
std::string name_after(const fs::path& path, const char* name) {
  const auto part = std::adjacent_find(path.begin(), path.end(),
                                       [&](const fs::path& first, const fs::path& /*next*/) { return first == name; });
  return part == path.end() ? "" : std::next(part)->string();
}

/// A test finds its data among the links that Bazel makes beside it.
Invocation bazel_invocation(const fs::path& executable, const fs::path& workspace) {
  const std::string name = name_after(executable, "execroot");
  const fs::path runfiles = executable.string() + ".runfiles";
  std::error_code ignored;
  if (!fs::is_directory(runfiles / name, ignored)) return {{{executable}, workspace}};
  return {{{executable},
           runfiles / name,
           {{"TEST_SRCDIR", runfiles}, {"RUNFILES_DIR", runfiles}, {"TEST_WORKSPACE", name}}}};
}

/// A string of JSON is one of TOML too.
std::string as_toml(const std::string& text) { return json(text).dump(-1, ' ', false, json::error_handler_t::replace); }

UserError settings_error(const char* system, const fs::path& root, const std::string& command,
                         const std::string& executable) {
  return {
      fmt::format("{} is a {} project, and Heaplight needs to be told how to build its tests.", root.string(), system),
      fmt::format("Put these lines in {}, with your own target and executable:\n\n"
                  "[build]\ncommand = [{}]\nexecutable = {}",
                  (root / "heaplight.toml").string(), command, as_toml(executable))};
}

/// Every folder of a Meson project may have a meson.build, and of a Make project a Makefile.
fs::path outermost_with(Names names, const fs::path& folder) {
  fs::path root = nearest_with(names, folder);
  while (root.has_relative_path() && has_any(root.parent_path(), names)) root = root.parent_path();
  return root;
}

UserError meson_settings_error(const fs::path& root, const fs::path& target) {
  const std::vector<fs::path> entries = entries_of(root);
  const auto found =
      std::ranges::find_if(entries, [](const fs::path& entry) { return has_any(entry, meson_build_marks); });
  const fs::path build = found != entries.end() ? found->filename() : "build";
  UserError error =
      settings_error("Meson", root, fmt::format(R"("meson", "compile", "-C", {})", as_toml(build)), build / target);
  if (found != entries.end()) return error;
  return {error.what(), "Run `meson setup build` there. " + error.next_step()};
}

}  // namespace

BuildLayout layout_of(const Launch& launch) {
  const CustomBuild& build = launch.custom_build.value();
  const fs::path folder = real(build.folder);
  // Only its folder is resolved, since a program may go by the name that it is called by.
  const fs::path executable = real(build.executable.parent_path()) / build.executable.filename();
  const fs::path project = launch.settings_folder.empty() ? folder : real(launch.settings_folder);

  if (const fs::path workspace = nearest_with(bazel_roots, folder);
      !workspace.empty() && !name_after(executable, "execroot").empty()) {
    const std::string configuration = name_after(executable, "bazel-out");
    return {workspace,
            workspace,
            configuration,
            {bazel_invocation(executable, workspace)},
            R"(Add "-c", "dbg" to the build command, or "--copt=-g", "--strip=never".)"};
  }
  if (const fs::path meson = nearest_with(meson_build_marks, executable.parent_path()); !meson.empty()) {
    return {project, meson, meson_build_type(meson), meson_invocations(meson, executable),
            fmt::format("Run `meson configure -Ddebug=true` in {}.", meson.string())};
  }
  const fs::path cmake = nearest_with(cmake_build_marks, executable.parent_path());
  return {project,
          cmake.empty() ? project : cmake,
          "",
          {{{{executable}, folder}}},
          "Add -g to the compiler's flags, remove -s and any strip step, and build afresh."};
}

std::vector<fs::path> build_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const Names names :
       std::initializer_list<Names>{make_files, meson_files, bazel_roots, bazel_packages, option_files}) {
    for (const char* name : names) {
      if (is_file(folder / name)) files.push_back(folder / name);
    }
  }
  return files;
}

std::optional<UserError> missing_settings_error(const fs::path& file) {
  const fs::path folder = tidy(file).parent_path();
  const std::string name = file.stem();
  if (const fs::path root = nearest_with(bazel_roots, folder); !root.empty()) {
    const fs::path nearest = nearest_with(bazel_packages, folder);
    const fs::path package = nearest == root || !is_within(nearest, root) ? "" : nearest.lexically_relative(root);
    const std::string label = fmt::format("//{}:{}", package.string(), name);
    return settings_error("Bazel", root, fmt::format(R"("bazel", "build", "-c", "dbg", {})", as_toml(label)),
                          "bazel-bin" / package / name);
  }
  // A Makefile beside a meson.build most often just calls Meson.
  if (const fs::path root = outermost_with(meson_files, folder); !root.empty())
    return meson_settings_error(root, tidy(nearest_with(meson_files, folder).lexically_relative(root) / name));
  if (const fs::path root = outermost_with(make_files, folder); !root.empty())
    return settings_error("Make", root, fmt::format(R"("make", {})", as_toml(name)), name);
  return std::nullopt;
}

}  // namespace heaplight::runners::native
