#include "runners/native/test_build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runners/native/cmake/build_choice.h"
#include "runners/native/cmake/ctest.h"
#include "runners/native/recording/recording.h"

namespace heaplight::runners::native {
namespace {

std::vector<Remark> remarks_on(const cmake::OpenBuild& build, const cmake::Executable& used) {
  std::vector<Remark> remarks;
  if (build.why_private) remarks.push_back(*build.why_private);
  std::vector<std::string> others;
  for (const cmake::Executable& executable : build.executables) {
    if (executable.target != used.target) others.push_back(executable.target);
  }
  if (!others.empty()) {
    remarks.push_back(
        {fmt::format("The test ran in {}. Its file is also part of {}.", used.target, fmt::join(others, ", ")),
         "To profile another of them, build it and use `heaplight run`."});
  }
  return remarks;
}

/// Flags do not tell all: a step after the link, or a compiler's wrapper, may strip the executable.
void build_with_debug_information(cmake::OpenBuild& build, const TestRequest& request, RunHost& host) {
  build.folder.build(build.executables.front());
  if (build.why_private || has_debug_information(build.executables.front().file)) return;
  build = cmake::replace_with_private(std::move(build), request, host);
  build.folder.build(build.executables.front());
}

}  // namespace

void build_until(const TestRequest& request, RunHost& host, const std::function<bool(const BuiltProgram&)>& take) {
  cmake::OpenBuild build = cmake::choose_build(request, host);
  build_with_debug_information(build, request, host);
  for (const cmake::Executable& executable : build.executables) {
    if (&executable != &build.executables.front()) build.folder.build(executable);
    host.progress("Looking for " + request.name);
    if (take({{build.folder.project(), build.folder.path(), executable.configuration, build.origin.preset,
               executable.target, build.why_private.has_value()},
              {executable.target, executable.file, cmake::invocations_of(executable, build.folder, host)},
              remarks_on(build, executable)})) {
      return;
    }
  }
}

std::vector<std::filesystem::path> build_inputs(const TestRequest& /*request*/, RunHost& /*host*/) { return {}; }

}  // namespace heaplight::runners::native
