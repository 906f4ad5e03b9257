#include "runners/dotnet/testing/test_process.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "protocol/text.h"
#include "runners/dotnet/building/diagnostic_ports.h"
#include "runners/dotnet/building/projects.h"
#include "runners/dotnet/launching/launch_settings.h"
#include "runners/dotnet/testing/run_settings.h"
#include "runners/json/fields.h"
#include "runners/not_in_build.h"
#include "runners/process/tool.h"
#include "runners/storage/memo.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {
namespace {

/// Takes `--settings FILE` out of the arguments.
fs::path settings_file_for(const Built& built, const Launch& launch, std::vector<std::string>& arguments) {
  const auto flag = std::ranges::find(arguments, "--settings");
  if (flag != arguments.end() && flag + 1 != arguments.end()) {
    const bool is_here = fs::exists(flag[1]) || launch.settings_folder.empty();
    fs::path file = is_here ? fs::absolute(flag[1]) : launch.settings_folder / flag[1];
    arguments.erase(flag, flag + 2);
    return file;
  }
  const auto in_editor = launch.editor_settings.find(run_settings_setting);
  if (in_editor != launch.editor_settings.end() && !in_editor->second.empty() && !in_editor->second.front().empty()) {
    return built.root / in_editor->second.front();
  }
  if (!built.report.run_settings.empty()) return built.report.run_settings;
  return find_run_settings(built.report.project, built.root);
}

std::vector<std::string> adapters_in(std::vector<fs::path> folders, const fs::path& assembly) {
  folders.push_back(assembly.parent_path());
  std::vector<std::string> adapters;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : entries_of(folder)) {
      if (ascii_lowercase(file.filename().native()).ends_with("testadapter.dll")) adapters.push_back(file);
    }
  }
  return adapters;
}

std::vector<std::string> vstest_arguments(const ProjectReport& report, bool has_adapter, int port) {
  const fs::path host = report.assembly.parent_path() / "testhost.dll";
  if (std::error_code ignored; !fs::exists(host, ignored) || !has_adapter) {
    throw NotInBuild(fmt::format("{} is not a project that can run tests.", report.project.filename().string()),
                     "It needs the package Microsoft.NET.Test.Sdk, and its framework's adapter, such as "
                     "xunit.runner.visualstudio, NUnit3TestAdapter or MSTest.TestAdapter.");
  }
  const auto beside = [&](const char* extension) { return fs::path(report.assembly).replace_extension(extension); };
  return {"exec",
          "--runtimeconfig",
          beside(".runtimeconfig.json"),
          "--depsfile",
          beside(".deps.json"),
          host,
          "--port",
          std::to_string(port),
          "--endpoint",
          fmt::format("127.0.0.1:{}", port),
          "--role",
          "client",
          "--parentprocessid",
          std::to_string(getpid()),
          "--telemetryoptedin",
          "false"};
}

std::vector<std::string> testing_platform_arguments(const ProjectReport& report, const VsTestSetup& setup, int port) {
  std::vector<std::string> arguments{"exec",      report.assembly, "--server",          "--client-host",
                                     "127.0.0.1", "--client-port", std::to_string(port)};
  // xunit has settings of its own, and refuses the option.
  const auto reads_settings = [](const fs::path& adapter) { return !adapter.filename().native().starts_with("xunit"); };
  if (std::ranges::any_of(setup.adapters, reads_settings)) {
    const fs::path file = cache_folder() / "dotnet" / (name_for(report.project, setup.run_settings) + ".runsettings");
    write_text(file, setup.run_settings);
    arguments.insert(arguments.end(), {"--settings", file});
  }
  return arguments;
}

std::string as_memo(const std::vector<TestCase>& cases) {
  nlohmann::json all = nlohmann::json::array();
  for (const TestCase& test : cases) {
    all.push_back(
        {{"name", test.name}, {"file", test.file.string()}, {"line", test.line}, {"explicit", test.is_explicit}});
  }
  return all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<TestCase> from_memo(const std::string& text) {
  std::vector<TestCase> cases;
  for (const nlohmann::json& test : nlohmann::json::parse(text, nullptr, false)) {
    cases.push_back({.file = text_field(test, "file"),
                     .line = number_field(test, "line"),
                     .is_explicit = field(test, "explicit") == true,
                     .name = text_field(test, "name")});
  }
  return cases;
}

}  // namespace

TestProcess::TestProcess(const Target& target, const Built& built, const Launch& launch, Choose choose) {
  const ProjectReport& report = built.report;
  std::vector<std::string> arguments = launch.arguments;
  const fs::path settings_file = settings_file_for(built, launch, arguments);
  const RunSettings settings =
      read_run_settings(settings_file, report.is_testing_platform ? std::vector<std::string>() : arguments);
  VsTestSetup setup{report.assembly, adapters_in(settings.adapter_folders, report.assembly), settings.xml};
  PlatformListener listener{[this](CaseResult result) { transcript_.results.push_back(std::move(result)); },
                            [this](const std::string& error) { transcript_.errors.push_back(error); }};

  const fs::path folder = launch.working_folder.empty() ? report.assembly.parent_path() : launch.working_folder;
  std::unique_ptr<Platform> platform;
  if (report.is_testing_platform) {
    command_ = target.sdk.command(testing_platform_arguments(report, setup, connection_.port()), folder);
    command_.arguments.insert(command_.arguments.end(), arguments.begin(), arguments.end());
    platform = speak_testing_platform(connection_, std::move(listener));
  } else {
    command_ = target.sdk.command(vstest_arguments(report, !setup.adapters.empty(), connection_.port()), folder);
    starts_xunit_ = fs::exists(report.assembly.parent_path() / "xunit.v3.core.dll");
    platform = speak_vstest(connection_, std::move(setup), std::move(listener));
  }
  // What is there already stays, so the user's own variables win.
  command_.environment.insert(settings.environment.begin(), settings.environment.end());
  const LaunchProfile profile = read_launch_profile(target.project, "");
  command_.environment.insert(profile.environment.begin(), profile.environment.end());
  stamp_ = fmt::format("{}{}{}{}{}{}", built.stamp, settings.xml, arguments, launch.environment, settings.environment,
                       profile.environment);
  command_.environment.emplace("TESTINGPLATFORM_TELEMETRY_OPTOUT", "1");

  conversation_ =
      std::jthread([this, platform = std::move(platform), choose = std::move(choose)](std::stop_token stop) {
        try {
          connection_.accept(std::move(stop));
          converse(*platform, choose);
        } catch (const Disconnected&) {
          // The transcript shows how far it came.
          return;
        } catch (const std::exception& error) {
          transcript_.errors.emplace_back(error.what());
          connection_.close();
        }
      });
}

void TestProcess::converse(Platform& platform, const Choose& choose) {
  std::vector<TestCase> cases = platform.discover();
  find_methods(cases);
  give_names(cases);
  const std::vector<TestCase> chosen = choose(cases);
  transcript_.cases = std::move(cases);
  transcript_.chosen = chosen.size();
  if (!chosen.empty()) platform.run(chosen);
  transcript_.is_complete = true;
  platform.end();
}

bool TestProcess::runs_the_tests(const std::vector<std::string>& command_line) const {
  if (!starts_xunit_) return true;
  // Under VSTest, xunit 3 starts the project once for each question, with its options in a file.
  if (std::ranges::count(command_line, "--parentprocessid") > 0) return false;
  const bool has_file = std::ranges::count(command_line, "@@") > 0;
  const std::vector<std::string> options =
      has_file ? split(decode_text(read_text(command_line.back()).value_or("")), "\n") : command_line;
  return std::ranges::count(options, "-list") == 0 && std::ranges::count(options, "-assemblyInfo") == 0;
}

Transcript TestProcess::finish() {
  conversation_.request_stop();
  conversation_.join();
  return std::move(transcript_);
}

std::vector<TestCase> list_cases(const Target& target, const Built& built, const Launch& launch, bool may_recall,
                                 RunHost& host) {
  TestProcess process(target, built, launch,
                      [](std::span<const TestCase> /*cases*/) { return std::vector<TestCase>(); });
  const Memo memo("dotnet-tests", built.report.assembly);
  if (const auto recalled = may_recall ? memo.read(process.stamp()) : std::nullopt) return from_memo(*recalled);
  host.progress("Listing the tests of " + target.project.stem().string());
  const ToolResult result = run_tool(without_diagnostic_ports(process.command()), host, ToolOutput::hidden);
  Transcript transcript = process.finish();
  if (!transcript.cases || (transcript.cases->empty() && !transcript.errors.empty())) {
    host.build_output(result.output);
    throw_if_runtime_is_missing(result.status, built.report.assembly);
    throw failure_to_list(built, transcript, result.status);
  }
  memo.write(as_memo(*transcript.cases), process.stamp());
  return std::move(*transcript.cases);
}

UserError failure_to_list(const Built& built, const Transcript& transcript, const ExitStatus& status) {
  const std::string name = built.report.assembly.filename();
  if (transcript.errors.empty()) {
    return {fmt::format("{} {} before it had listed its tests.", name, describe(status)),
            "See its output for the reason."};
  }
  const std::string& error = transcript.errors.front();
  return {fmt::format("{} could not list its tests: {}", name, printable(error.substr(0, error.find('\n')))),
          "Fix that and run again."};
}

}  // namespace heaplight::runners::dotnet
