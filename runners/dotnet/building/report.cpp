#include "runners/dotnet/building/report.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "protocol/text.h"
#include "runners/dotnet/building/projects.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {

ProjectReport parse_report(std::string_view text) {
  ProjectReport report;
  std::map<std::string, std::string> values;
  for (const std::string& line : split(text, "\n")) {
    const std::string key = line.substr(0, line.find('='));
    const std::string value = line.substr(std::min(key.size() + 1, line.size()));
    if (key == "source") report.sources.emplace_back(value);
    if (key == "file") report.other_files.emplace_back(value);
    values[key] = value;
  }
  report.project = values["project"];
  const auto path = [&](const char* key) {
    std::string value = values[key];
    std::ranges::replace(value, '\\', '/');
    return value.empty() ? fs::path() : (report.project.parent_path() / value).lexically_normal();
  };
  report.assets = path("assets");
  report.assembly = path("assembly");
  report.configuration = values["configuration"];
  report.configurations = split(values["configurations"], "; ");
  report.framework = values["framework"];
  report.is_program = ascii_lowercase(values["output_type"]).ends_with("exe");
  report.is_testing_platform = report.is_program && ascii_lowercase(values["is_testing_platform"]) == "true";
  report.run_settings = path("run_settings");
  report.run_command = values["run_command"];
  report.run_arguments = values["run_arguments"];
  report.run_folder = path("run_folder");
  return report;
}

std::vector<ProjectReport> read_reports(const fs::path& folder) {
  std::vector<ProjectReport> reports;
  for (const fs::path& file : entries_of(folder)) reports.push_back(parse_report(read_text(file).value_or("")));
  std::ranges::sort(reports, {}, [](const ProjectReport& report) { return std::tie(report.project, report.assembly); });
  return reports;
}

}  // namespace heaplight::runners::dotnet
