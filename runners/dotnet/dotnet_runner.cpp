#include "runners/dotnet/dotnet_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "protocol/run.pb.h"
#include "protocol/text.h"
#include "runners/dotnet/building/projects.h"
#include "runners/dotnet/launching/command_line.h"
#include "runners/dotnet/launching/launch_settings.h"
#include "runners/dotnet/metadata/assembly.h"
#include "runners/dotnet/source/file_tests.h"
#include "runners/dotnet/test_run_host.h"
#include "runners/dotnet/verdict.h"
#include "runners/emitting/header.h"
#include "runners/emitting/launching.h"
#include "runners/not_in_build.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::dotnet {
namespace {

records::Header header_for(const fs::path& program, std::uint64_t sample_bytes) {
  records::Header header;
  header.set_runner("dotnet");
  header.set_title(program.filename());
  declare_sampling(header, sample_bytes);
  header.mutable_build()->set_folder(program.parent_path());
  header.mutable_build()->set_target(program.extension() == ".dll" ? program.stem() : program.filename());
  return header;
}

/// Of a program that someone else has built, only its assembly can tell.
records::Header header_for(const ExecCommand& exec, std::uint64_t sample_bytes) {
  records::Header header = header_for(exec.program, sample_bytes);
  auto assembly = Assembly::open(exec.program);
  if (!assembly) assembly = Assembly::open(exec.program.string() + ".dll");
  if (!assembly) return header;
  header.mutable_build()->set_configuration(assembly->configuration());
  constexpr std::string_view prefix = ".NETCoreApp,Version=v";
  if (const std::string framework = assembly->target_framework(); framework.starts_with(prefix)) {
    header.mutable_build()->set_framework("net" + framework.substr(prefix.size()));
  }
  if (const auto project = project_of(exec.program)) {
    header.set_project_root(solution_folder_of(project->parent_path()).value_or(project->parent_path()));
  }
  return header;
}

records::Header header_for(const Target& target, const Built& built, std::uint64_t sample_bytes) {
  records::Header header = header_for(built.report.assembly, sample_bytes);
  header.set_project_root(built.root);
  records::Build& build = *header.mutable_build();
  build.set_configuration(built.report.configuration);
  build.set_framework(built.report.framework);
  for (const std::string& flag : target.flags) build.add_flags(flag);
  return header;
}

records::Header header_for(const Target& target, const Built& built, const TestRequest& request) {
  records::Header header = header_for(target, built, request.sample_bytes);
  declare_test(header, request);
  for (const std::string& other : built.report.configurations) {
    if (other != built.report.configuration) header.mutable_build()->add_other_configurations(other);
  }
  return header;
}

void record_program(const Command& command, const fs::path& program, records::Header header, const Launch& launch,
                    RunHost& host) {
  announce_program(host);
  const Recorded recorded = record(command, {}, std::move(header), host);
  if (!recorded.was_attached) throw_if_runtime_is_missing(recorded.status, program);
  warn_of_custom_build(launch, "dotnet build", host);
  emit_outcome(recorded.result(), recorded, host);
}

/// In the surroundings that `dotnet run` gives it.
Command program_command(const Target& target, const ProjectReport& report, const RunCommand& run,
                        const Launch& launch) {
  if (!report.is_program || report.run_command.empty()) {
    throw UserError(fmt::format("{} is a library, so it cannot be run.", target.project.filename().string()),
                    "Set its OutputType to Exe, or profile a test of it.");
  }
  const LaunchProfile profile =
      run.uses_launch_profile ? read_launch_profile(target.project, run.launch_profile) : LaunchProfile();
  Command command = target.sdk.command(split_arguments(report.run_arguments), target.folder);
  if (report.run_command != "dotnet") command.arguments.front() = report.run_command;
  const std::vector<std::string>& arguments = run.arguments.empty() ? profile.arguments : run.arguments;
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  for (const fs::path& folder : {report.run_folder, profile.working_folder, launch.working_folder}) {
    if (!folder.empty()) command.directory = folder;
  }
  // What is there already stays, so the first wins.
  command.environment.insert(run.environment.begin(), run.environment.end());
  command.environment.insert(profile.environment.begin(), profile.environment.end());

  return command;
}

Built build_file(const Target& target, const TestRequest& request, RunHost& host) {
  remember_choice(request, target, host);
  Built built = build(target, host);
  const auto is_the_file = [&](const fs::path& source) {
    return source.filename() == request.file.filename() && is_same(source, request.file);
  };
  if (std::ranges::any_of(built.report.sources, is_the_file)) return built;
  throw NotInBuild(fmt::format("{} does not compile {}.", target.project.string(), request.file.filename().string()),
                   "Look for a `Compile Remove` in the project, or a condition that leaves the file out.");
}

/// The agent must know the method before the framework has said a word, so a name that the text lacks costs a process.
TestMethod method_of(const Target& target, const Built& built, const TestRequest& request, RunHost& host) {
  const std::string name = without_arguments(request.name);
  const std::vector<FoundTest> in_text = tests_in(decode_text(read_text(request.file).value_or("")));
  if (std::ranges::count(in_text, name, &FoundTest::name) > 0) {
    return {built.report.assembly, name.substr(0, name.rfind('.')), name.substr(name.rfind('.') + 1)};
  }
  const std::vector<TestCase> cases = list_cases(target, built, request.launch, false, host);
  const std::vector<TestCase> named = cases_named(cases, request.name, request.file);
  if (named.empty()) throw no_such_test(cases, request.name, request.file);
  return {built.report.assembly, named.front().type(), named.front().method};
}

void record_test(const Target& target, const Built& built, const TestRequest& request, RunHost& host) {
  Subject subject{.test = method_of(target, built, request, host)};
  TestProcess process(target, built, request.launch,
                      [&](std::span<const TestCase> cases) { return cases_named(cases, request.name, request.file); });
  subject.is_target = [&](const std::vector<std::string>& words) { return process.runs_the_tests(words); };
  announce_test(host);
  TestRunHost test_host(host);
  Recorded recorded = record(process.command(), subject, header_for(target, built, request), test_host);
  test_host.release_header();
  const Transcript transcript = process.finish();
  host.program_output(describe_results(transcript));

  if (!recorded.was_stopped && transcript.chosen == 0) {
    if (!recorded.was_attached) throw_if_runtime_is_missing(recorded.status, built.report.assembly);
    if (!transcript.cases || !transcript.errors.empty()) throw failure_to_list(built, transcript, recorded.status);
    throw no_such_test(*transcript.cases, request.name, request.file);
  }
  const Verdict verdict = judge(transcript, recorded);
  if (verdict.warning) emit_warning(*verdict.warning, host);
  if (request.launch.warm_up) {
    emit_warning({"A .NET test runs only once, so it had no warm-up.",
                  "Call its code from the class's constructor or set-up to warm it up."},
                 host);
  }
  warn_of_custom_build(request.launch, "dotnet build", host);
  // Once it has given its results, the process's status says nothing of the test.
  if (transcript.is_complete) recorded.status.code = verdict.result == RunResult::failed ? 1 : 0;
  emit_outcome(verdict.result, recorded, host);
}

class DotnetRunner final : public Runner {
 public:
  [[nodiscard]] bool handles_file(const fs::path& file) const override { return file.extension() == ".cs"; }

  [[nodiscard]] bool handles_command(const std::vector<std::string>& command) const override {
    return is_dotnet_command(command);
  }

  [[nodiscard]] std::vector<std::string> editor_settings() const override { return {run_settings_setting}; }

  [[nodiscard]] std::vector<FoundTest> find_tests(std::string_view text) const override { return tests_in(text); }

  [[nodiscard]] std::vector<ListedTest> list_tests(const TestRequest& request, RunHost& host) const override {
    const Target target = target_of(request);
    const Built built = build_file(target, request, host);
    const std::vector<FoundTest> in_text = tests_in(decode_text(read_text(request.file).value_or("")));
    std::vector<ListedTest> listed;
    for (const TestCase& test : list_cases(target, built, request.launch, true, host)) {
      const auto found = std::ranges::find(in_text, without_arguments(test.name), &FoundTest::name);
      const bool is_in_file = found != in_text.end() || is_same(test.file, request.file);
      if (is_in_file && !test.is_explicit) {
        listed.push_back({test.name, request.file, found != in_text.end() ? found->line : test.line});
      }
    }
    std::ranges::stable_sort(listed, {}, &ListedTest::line);
    return listed;
  }

  [[nodiscard]] std::vector<fs::path> inputs_of(const TestRequest& request, RunHost& /*host*/) const override {
    return dotnet::inputs_of(target_of(request));
  }

  void profile_test(const TestRequest& request, RunHost& host) const override {
    const Target target = target_of(request);
    Built built = build_file(target, request, host);
    if (!request.is_program) return record_test(target, built, request, host);
    // A program may run for hours, and must not hold up the next build.
    built.in_use.release();
    record_program(program_command(target, built.report, {.arguments = request.launch.arguments}, request.launch),
                   built.report.assembly, header_for(target, built, request), request.launch, host);
  }

  void profile_program(const ProgramRequest& request, RunHost& host) const override {
    const Launch& launch = request.launch;
    const fs::path folder = launch.working_folder.empty() ? fs::current_path() : launch.working_folder;
    const auto parsed = parse_command(request.command, folder);
    if (const auto* exec = std::get_if<ExecCommand>(&parsed)) {
      const Command command{.arguments = request.command,
                            .directory = launch.working_folder,
                            .environment = {launch.environment.begin(), launch.environment.end()}};
      return record_program(command, exec->program, header_for(*exec, request.sample_bytes), {}, host);
    }
    const auto& run = std::get<RunCommand>(parsed);
    Target target{.sdk = Sdk(launch.environment, request.command.front()), .project = run.project, .folder = folder};
    target.add_flags(launch.build_flags);
    target.add_flags(run.build_flags);
    Built built = run.builds || target.is_one_file() ? build(target, host) : find_built(target, host);
    built.in_use.release();
    record_program(program_command(target, built.report, run, launch), built.report.assembly,
                   header_for(target, built, request.sample_bytes), launch, host);
  }
};

}  // namespace

const Runner& runner() {
  static const DotnetRunner instance;
  return instance;
}

}  // namespace heaplight::runners::dotnet
