#include "runners/go/go_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "protocol/run.pb.h"
#include "runners/emitting/header.h"
#include "runners/emitting/launching.h"
#include "runners/forwarding_host.h"
#include "runners/go/building/executable.h"
#include "runners/go/run_command.h"
#include "runners/go/source/file_tests.h"
#include "runners/go/test_choice.h"
#include "runners/go/verdict.h"
#include "runners/not_in_build.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;

/// Go's own default of 512 KiB misses most lines of a short run, and recording everything can slow one 60 times.
constexpr std::uint64_t program_sample_bytes = 4096;

class OutputReadingHost final : public ForwardingHost {
 public:
  OutputReadingHost(RunHost& host, TestOutput& output) : ForwardingHost(host), output_(output) {}

  void program_output(std::string_view text) override {
    output_.read(text);
    ForwardingHost::program_output(text);
  }
  [[nodiscard]] bool shares_terminal() const override { return false; }

 private:
  TestOutput& output_;
};

records::Header header_for(const Target& target, const Executable& executable, std::uint64_t sample_bytes) {
  records::Header header;
  header.set_runner("go");
  header.set_title(executable.file.filename());
  if (sample_bytes == 0 && target.scope == Scope::program) sample_bytes = program_sample_bytes;
  declare_sampling(header, sample_bytes);
  header.set_project_root(target.project);
  records::Build& build = *header.mutable_build();
  build.set_folder(executable.build_folder);
  build.set_is_private(true);
  build.set_target(target.name());
  for (const std::string& flag : target.setup.flags) build.add_flags(flag);
  return header;
}

records::Header header_for(const Target& target, const Executable& executable, const TestRequest& request) {
  records::Header header = header_for(target, executable, request.sample_bytes);
  declare_test(header, request);
  // However the user spelled it, a test has one name in its history.
  header.set_title(spelled_as_printed(request.name));
  header.mutable_test()->set_name(header.title());
  return header;
}

/// In the surroundings that `go test` and `go run` give it.
Command launch_command(const Target& target, const Executable& executable, std::vector<std::string> arguments,
                       const Launch& launch) {
  arguments.insert(arguments.begin(), executable.file);
  Command command{.arguments = std::move(arguments),
                  .directory = launch.working_folder.empty() ? target.setup.folder : launch.working_folder,
                  .environment = {launch.environment.begin(), launch.environment.end()}};
  command.environment["PWD"] = command.directory;
  const std::string tools = target.setup.toolchain.root / "bin";
  const std::string path = variable_of(command, "PATH").value_or("");
  command.environment["PATH"] = path.empty() ? tools : tools + ':' + path;
  return command;
}

void record_program(const Target& target, const Command& command, records::Header header, const Launch& launch,
                    RunHost& host) {
  announce_program(host);
  const Recorded recorded = record(command, target.setup, {Scope::program}, std::move(header), host);
  warn_of_custom_build(launch, "go", host);
  emit_outcome(recorded.result(), recorded, host);
}

void record_test(const Target& target, const TestRequest& request, RunHost& host) {
  const Launch& launch = request.launch;
  const ChosenTest test = choose_test(request, target.setup);
  const Executable executable = build(target, host);
  records::Header header = header_for(target, executable, request);

  announce_test(host);
  TestOutput output(test.name);
  OutputReadingHost reading(host, output);
  const Recorded recorded = record(launch_command(target, executable, test.arguments, launch), target.setup,
                                   {Scope::test, test.name, test.warms_up}, std::move(header), reading);
  const std::optional<Verdict> verdict = output.judge(recorded);
  if (!verdict) throw no_such_test(request, test.name, test.known_names);
  if (verdict->warning) emit_warning(*verdict->warning, host);
  if (launch.warm_up && !test.warms_up) {
    emit_warning(
        {"Go runs this kind of test only once, so it had no warm-up.", "Call its code from a test to warm it up."},
        host);
  }
  warn_of_custom_build(launch, "go", host);
  emit_outcome(verdict->result, recorded, host);
}

/// `go test ./...` passes over these folders, which hold no tests of the project's.
void throw_if_passed_over(const Target& target, const fs::path& file) {
  for (const fs::path& part : target.setup.package.folder.lexically_relative(target.project)) {
    if (part != "testdata" && part != "vendor" && !part.native().starts_with('_')) continue;
    throw NotInBuild(fmt::format("{} lies under {}, which `go test ./...` passes over.", file.string(), part.string()),
                     "Profile one of its tests by name.");
  }
}

class GoRunner final : public Runner {
 public:
  [[nodiscard]] bool handles_file(const fs::path& file) const override { return file.extension() == ".go"; }

  [[nodiscard]] bool handles_command(const std::vector<std::string>& command) const override {
    return is_go_command(command);
  }

  [[nodiscard]] std::vector<std::string> editor_settings() const override { return editor_setting_names(); }

  /// A subtest, a seed and the method of a suite run as part of their top-level test.
  [[nodiscard]] bool runs_on_request(std::string_view test_name) const override {
    return kind_of(test_name) == TestKind::benchmark || test_name.find_first_of("/.") != std::string_view::npos;
  }

  [[nodiscard]] std::vector<FoundTest> find_tests(std::string_view text) const override { return tests_in(text).tests; }

  /// Go itself lists only top-level functions, so the text knows more, once Go has said that it uses the file.
  [[nodiscard]] std::vector<ListedTest> list_tests(const TestRequest& request, RunHost& host) const override {
    throw_if_passed_over(target_of(request, host), request.file);
    std::vector<ListedTest> listed;
    for (const FoundTest& test : find_tests(read_text(request.file).value_or(""))) {
      if (!test.is_program) listed.push_back({test.name, request.file, test.line});
    }
    return listed;
  }

  [[nodiscard]] std::vector<fs::path> inputs_of(const TestRequest& request, RunHost& host) const override {
    return go::inputs_of(target_of(request, host), host);
  }

  void profile_test(const TestRequest& request, RunHost& host) const override {
    const Target target = target_of(request, host);
    if (!request.is_program) return record_test(target, request, host);
    const Executable executable = build(target, host);
    record_program(target, launch_command(target, executable, request.launch.arguments, request.launch),
                   header_for(target, executable, request), request.launch, host);
  }

  void profile_program(const ProgramRequest& request, RunHost& host) const override {
    const RunCommand run = parse_run_command(request.command);
    const Target target = target_of(run.build, request.launch, host);
    const Executable executable = build(target, host);
    record_program(target, launch_command(target, executable, run.arguments, request.launch),
                   header_for(target, executable, request.sample_bytes), request.launch, host);
  }
};

}  // namespace

const Runner& runner() {
  static const GoRunner instance;
  return instance;
}

}  // namespace heaplight::runners::go
