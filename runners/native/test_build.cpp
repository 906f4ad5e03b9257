#include "runners/native/test_build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "runners/native/builds/custom_build.h"
#include "runners/native/cmake/build_choice.h"
#include "runners/native/cmake/ctest.h"
#include "runners/native/cmake/inputs.h"
#include "runners/native/symbols/elf_file.h"
#include "runners/storage/paths.h"

namespace heaplight::runners::native {
namespace {

std::vector<Note> notes_on(const cmake::OpenBuild& build, const cmake::Executable& used) {
  std::vector<Note> notes;
  if (build.why_private) notes.push_back({Notes::Level::info, *build.why_private});
  std::vector<std::string> others;
  for (const cmake::Executable& executable : build.executables) {
    if (executable.target != used.target) others.push_back(executable.target);
  }
  if (!others.empty()) {
    notes.push_back(
        {Notes::Level::info,
         {fmt::format("The test ran in {}. Its file is also part of {}.", used.target, fmt::join(others, ", ")),
          "To profile another of them, build it and use `heaplight run`."}});
  }
  return notes;
}

/// A build that the user names is one of CMake's.
bool is_custom(const TestRequest& request) { return request.launch.custom_build && request.build.empty(); }

void build_with_cmake(const TestRequest& request, RunHost& host, const std::function<bool(const BuiltProgram&)>& take) {
  const RequestTime requested = RequestTime::clock::now();
  cmake::OpenBuild build = cmake::choose_build(request, host);
  const auto make = [&](const cmake::Executable& executable) {
    cmake::remember_choice(request, build.folder, executable);
    build.folder.build(executable, requested);
  };
  make(build.executables.front());
  // Flags do not tell all: a step after the link, or a compiler's wrapper, may strip the executable.
  if (!build.why_private && !has_debug_information(build.executables.front().file)) {
    build = cmake::replace_with_private(std::move(build), request, host);
    make(build.executables.front());
  }
  for (const cmake::Executable& executable : build.executables) {
    if (&executable != &build.executables.front()) make(executable);
    host.progress("Looking for " + request.name);
    if (take({{build.folder.project(), build.folder.path(), executable.configuration, build.origin.preset,
               executable.target, build.why_private.has_value(), build.folder.lock()},
              {executable.target, executable.file, cmake::invocations_of(executable, build.folder, host)},
              notes_on(build, executable)})) {
      return;
    }
  }
}

}  // namespace

void build_until(const TestRequest& request, RunHost& host, const std::function<bool(const BuiltProgram&)>& take) {
  (is_custom(request) ? build_custom : build_with_cmake)(request, host, take);
}

std::vector<fs::path> build_inputs(const TestRequest& request, RunHost& /*host*/) {
  std::set<fs::path> files;
  for (const fs::path& file : is_custom(request) ? custom_build_inputs(request) : cmake::inputs_of(request)) {
    std::error_code error;
    if (fs::path found = fs::canonical(file, error); !error) files.insert(std::move(found));
  }
  return {files.begin(), files.end()};
}

}  // namespace heaplight::runners::native
