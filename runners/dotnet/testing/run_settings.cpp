#include "runners/dotnet/testing/run_settings.h"

#include <fmt/format.h>

#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "protocol/error.h"
#include "protocol/limits.h"
#include "protocol/nesting.h"
#include "protocol/text.h"
#include "runners/dotnet/building/projects.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {
namespace {

using Tree = boost::property_tree::ptree;

Tree read_settings_tree(const fs::path& file) {
  const std::optional<std::string> bytes = read_text(file);
  if (!bytes) throw UserError(fmt::format("Cannot read {}.", file.string()), "Check the path of the run settings.");
  std::istringstream text(decode_text(*bytes));
  if (is_xml_too_deep(text.view())) {
    throw UserError(fmt::format("{} is nested more than {} deep.", file.string(), limits::document_depth),
                    "Correct the file.");
  }
  Tree document;
  try {
    boost::property_tree::read_xml(text, document, boost::property_tree::xml_parser::no_comments);
  } catch (const boost::property_tree::xml_parser_error& error) {
    throw UserError(fmt::format("{}:{}: this is not XML: {}.", file.string(), error.line(), error.message()),
                    "Correct the file.");
  }
  if (const auto settings = document.get_child_optional("RunSettings")) return *settings;
  throw UserError(fmt::format("{} has no RunSettings element.", file.string()), "Put its settings into one.");
}

Tree& child_of(Tree& parent, const char* name) {
  const auto child = parent.get_child_optional(name);
  return child ? *child : parent.put_child(name, Tree());
}

/// "TestRunParameters.Parameter(name="a", value="b")" is the one change that sets attributes.
bool set_parameter(const std::string& change, Tree& settings) {
  const std::size_t name = change.find("(name=\"");
  const std::size_t value = change.find("value=\"", name);
  if (!change.starts_with("TestRunParameters.") || value == std::string::npos || !change.ends_with("\")")) return false;
  const std::size_t name_start = change.find('"', name) + 1;
  const std::size_t value_start = std::min(change.find('"', value) + 1, change.size() - 2);
  Tree parameter;
  parameter.put("<xmlattr>.name", change.substr(name_start, change.find('"', name_start) - name_start));
  parameter.put("<xmlattr>.value", change.substr(value_start, change.size() - 2 - value_start));
  Tree& parameters = child_of(settings, "TestRunParameters");
  for (auto& [element, earlier] : parameters) {
    if (earlier.get("<xmlattr>.name", "") != parameter.get("<xmlattr>.name", "")) continue;
    earlier = parameter;
    return true;
  }
  parameters.add_child("Parameter", parameter);
  return true;
}

void change_setting(const std::string& change, Tree& settings) {
  if (set_parameter(change, settings)) return;
  const std::size_t equals = change.find('=');
  if (equals == std::string::npos || equals == 0 || change.find_first_of("-<> \"(") < equals) {
    throw UserError(fmt::format("VSTest takes no argument like {}.", printable(change)),
                    "Give `--settings FILE`, or a run setting such as NUnit.DefaultTimeout=500.");
  }
  settings.put(change.substr(0, equals), change.substr(equals + 1));
}

}  // namespace

fs::path find_run_settings(const fs::path& project, const fs::path& root) {
  for (const fs::path& folder : folders_from(project.parent_path())) {
    if (std::error_code ignored; fs::exists(folder / ".runsettings", ignored)) return folder / ".runsettings";
    if (folder == root) break;
  }
  return {};
}

RunSettings read_run_settings(const fs::path& file, const std::vector<std::string>& changes) {
  Tree settings = file.empty() ? Tree() : read_settings_tree(file);
  for (const std::string& change : changes) change_setting(change, settings);

  RunSettings read;
  Tree& run = child_of(settings, "RunConfiguration");
  for (const auto& [name, variable] : child_of(run, "EnvironmentVariables")) {
    if (name != "<xmlattr>") read.environment[name] = variable.data();
  }
  for (const std::string& folder : split(run.get("TestAdaptersPaths", ""), ";")) {
    read.adapter_folders.push_back(file.parent_path() / folder);
  }
  for (const char* name : {"EnvironmentVariables", "TestAdaptersPaths", "TestCaseFilter"}) run.erase(name);
  for (const char* name : {"DataCollectionRunSettings", "InProcDataCollectionRunSettings", "LoggerRunSettings"}) {
    settings.erase(name);
  }
  run.put("CollectSourceInformation", "true");
  // As in `dotnet test`.
  run.put("DesignMode", "false");

  Tree document;
  document.put_child("RunSettings", settings);
  std::ostringstream xml;
  boost::property_tree::write_xml(xml, document);
  read.xml = xml.str();
  return read;
}

}  // namespace heaplight::runners::dotnet
