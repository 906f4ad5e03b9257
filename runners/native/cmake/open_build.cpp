#include "runners/native/cmake/open_build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runners/native/cmake/private_build.h"
#include "runners/storage/paths.h"

namespace heaplight::runners::native::cmake {
namespace {

Problem reason_for_private_build(const Candidate& origin) {
  if (!origin.flags.empty()) {
    return {fmt::format("Heaplight made its own build, with {}{}.",
                        origin.label.empty() ? "" : fmt::format("the options of {} and ", origin.label),
                        fmt::join(origin.flags, " ")),
            "To use a build of your own, configure it with these flags and leave them out here."};
  }
  const char* next_step = "To use a build of your own, configure one in the project as Debug or RelWithDebInfo.";
  if (origin.label.empty()) return {"The project has no build folder, so Heaplight made its own.", next_step};
  const std::string subject = fmt::format("The {} {}", origin.preset.empty() ? "build in" : "preset", origin.label);
  return {fmt::format("{} has no {}, so Heaplight made its own build with the same options.", subject,
                      origin.folder.empty() ? "folder to itself" : "debug information"),
          next_step};
}

}  // namespace

OpenBuild open_privately(Candidate origin, const fs::path& file, RunHost& host) {
  BuildFolder folder = open_private_build(origin, host);
  auto executables = folder.executables_of(file);
  Problem why = reason_for_private_build(origin);
  return {std::move(origin), std::move(folder), std::move(executables), std::move(why)};
}

OpenBuild open_build(Candidate candidate, const fs::path& file, RunHost& host) {
  const bool is_worth_configuring =
      !candidate.folder.empty() && likely_fitness(candidate.options).has_debug_information;
  if (!candidate.flags.empty() || (!candidate.is_configured && !is_worth_configuring))
    return open_privately(std::move(candidate), file, host);

  BuildFolder folder(candidate.project.root, candidate.folder, candidate.environment, host);
  if (!candidate.is_configured) folder.configure({"--preset=" + candidate.preset});
  auto executables = folder.executables_of(file);
  candidate.options = folder.cache();
  candidate.is_configured = true;
  return {std::move(candidate), std::move(folder), std::move(executables), std::nullopt};
}

}  // namespace heaplight::runners::native::cmake
