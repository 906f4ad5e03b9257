#include "tests/runners/native/scratch_project.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "runners/process/tool.h"
#include "runners/text/words.h"
#include "tests/support/user_error.h"

namespace heaplight::test {

namespace fs = std::filesystem;

ScopedVariable::ScopedVariable(std::string name, const std::string& value)
    : name_(std::move(name)), previous_(runners::variable_of({}, name_)) {
  setenv(name_.c_str(), value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  unsetenv(name_.c_str());
  if (previous_) setenv(name_.c_str(), previous_->c_str(), 1);
}

std::string fixture_libraries(std::string_view separator) {
  return fmt::format("{}", fmt::join(runners::split(FIXTURE_LIBRARIES, "[] "), separator));
}

ScratchProject::ScratchProject()
    : cache_home_("XDG_CACHE_HOME", scratch_ / "cache"), state_home_("XDG_STATE_HOME", scratch_ / "state") {
  write_lists("add_executable(unit unit_test.cpp)");
  write_test("unit_test.cpp", "Unit.Works");
}

// The space shows up any path that is not quoted.
fs::path ScratchProject::operator/(const fs::path& name) const {
  return (scratch_ / "my app" / name).lexically_normal();
}

std::string ScratchProject::read(const fs::path& name) const { return scratch_.read(*this / name); }

void ScratchProject::write(const fs::path& name, const std::string& content) const {
  const auto before = fs::last_write_time(scratch_.write("clock", "tick"));
  while (fs::last_write_time(scratch_.write(*this / name, content)) <= before) {
  }
}

void ScratchProject::write_lists(const std::string& body, const fs::path& folder) const {
  // Taking the compiler on trust halves the time to configure.
  write(folder / "CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.22)
set(CMAKE_CXX_COMPILER_FORCED TRUE)
project(scratch CXX)
enable_testing()
include(GoogleTest)
link_libraries({})
{}
)",
                                               FIXTURE_LIBRARIES, body));
}

void ScratchProject::write_test(const fs::path& name, const std::string& test, const std::string& body) const {
  const std::size_t dot = test.find('.');
  write(name,
        fmt::format("#include \"{}/light_test.h\"\n#include <stdio.h>\n#include <stdlib.h>\nTEST({}, {}) {{ {} }}\n",
                    FIXTURE_FOLDER, test.substr(0, dot), test.substr(dot + 1), body));
}

void ScratchProject::configure(const std::string& folder, const std::string& type,
                               std::vector<std::string> options) const {
  if (std::ranges::count(options, "-G") == 0) options.insert(options.end(), {"-G", "Ninja"});
  options.insert(options.begin(), {"cmake", "-B", folder, "-DCMAKE_BUILD_TYPE=" + type});
  run(std::move(options));
}

std::string ScratchProject::run(std::vector<std::string> arguments) const {
  ListeningHost quiet;
  auto result =
      runners::run_tool({std::move(arguments), (*this / "file").parent_path()}, quiet, runners::ToolOutput::hidden);
  if (!result.status.succeeded()) throw std::runtime_error(result.output);
  return std::move(result.output);
}

void ScratchProject::build_with(std::vector<std::string> command, const fs::path& executable) {
  request.launch.settings_folder = (*this / "heaplight.toml").parent_path();
  request.launch.custom_build = {std::move(command), request.launch.settings_folder, *this / executable};
}

std::vector<std::string> ScratchProject::inputs() {
  std::vector<std::string> names;
  for (const fs::path& file : runners::native::build_inputs(request, host)) {
    std::string name = file.lexically_relative(fs::canonical(*this / "."));
    if (!name.starts_with("..")) names.push_back(std::move(name));
  }
  std::ranges::sort(names);
  return names;
}

runners::native::TestPlan ScratchProject::plan(const fs::path& file, const std::string& name) {
  request.file = *this / file;
  request.name = name;
  host.activities.clear();
  host.built.clear();
  auto planned = runners::native::plan_test(request, host);
  planned.build.lock->release();
  return planned;
}

std::string ScratchProject::error(const fs::path& file, const std::string& name) {
  return error_of([&] { plan(file, name); });
}

std::string ScratchProject::output(const fs::path& file, const std::string& name) {
  const auto planned = plan(file, name);
  return runners::run_tool(planned.run.command, host, runners::ToolOutput::hidden).output;
}

}  // namespace heaplight::test
