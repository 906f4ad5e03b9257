#include "tests/runners/dotnet/recording/scenario.h"

#include <fmt/format.h>

#include <utility>

#include "tests/runners/dotnet/built_once.h"

namespace heaplight::runners::dotnet {

std::int64_t ScenarioRun::of_type(std::string_view type, const std::string& metric) const {
  std::int64_t sum = 0;
  for (const test::RecordedSite& site : sites) {
    if (site.type == type && site.values.contains(metric)) sum += site.values.at(metric);
  }
  return sum;
}

std::string ScenarioRun::orders() const {
  return fmt::format("{} made, {} in use", of_type("Order"), of_type("Order", "inuse_objects"));
}

std::filesystem::path scenarios_assembly() { return built_once("recording/scenarios", "Release") / "Scenarios.dll"; }

Command scenario(const std::string& name) { return {{"dotnet", scenarios_assembly(), name}}; }

ScenarioRun recorded(const Command& command, const test::RecordingOptions& options, const Subject& subject) {
  test::SummingHost host(options);
  records::Header header;
  header.set_sample_bytes(options.sample_bytes);
  const Recorded end = record(command, subject, header, host);
  return {std::move(host.run), end};
}

std::string names_in(const test::RecordedSite& site) {
  std::string names;
  for (const test::RecordedFrame& frame : site.frames) names += (names.empty() ? "" : ";") + frame.name;
  return names;
}

}  // namespace heaplight::runners::dotnet
