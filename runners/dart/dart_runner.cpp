#include "runners/dart/dart_runner.h"

#include <fmt/format.h>

#include <utility>

#include "protocol/run.pb.h"
#include "protocol/text.h"
#include "runners/dart/building/kernel.h"
#include "runners/dart/run_command.h"
#include "runners/dart/source/file_tests.h"
#include "runners/dart/verdict.h"
#include "runners/emitting/header.h"
#include "runners/emitting/launching.h"
#include "runners/not_in_build.h"
#include "runners/process/tool.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::dart {
namespace {

namespace fs = std::filesystem;

void warn_of_unused_settings(const Launch& launch, std::uint64_t sample_bytes, RunHost& host) {
  warn_of_custom_build(launch, "dart", host);
  if (sample_bytes > 1) {
    emit_warning({"The Dart VM does not sample: it records every object of a traced class.", "Leave `sample` out."},
                 host);
  }
}

records::Header header_in(const fs::path& project) {
  records::Header header;
  header.set_runner("dart");
  header.set_project_root(project);
  return header;
}

records::Header header_for(const Target& target, const Kernel& kernel) {
  records::Header header = header_in(kernel.project);
  header.set_title(target.script.filename());
  records::Build& build = *header.mutable_build();
  build.set_folder(kernel.folder);
  build.set_is_private(true);
  build.set_target(target.name());
  for (const std::string& option : target.options) build.add_flags(option);
  return header;
}

records::Header header_for(const Target& target, const Kernel& kernel, const TestRequest& request) {
  records::Header header = header_for(target, kernel);
  declare_test(header, request);
  return header;
}

Command with_arguments(Command command, const std::vector<std::string>& arguments) {
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

void record_program(const Command& command, records::Header header, const Launch& launch, std::uint64_t sample_bytes,
                    RunHost& host) {
  announce_program(host);
  const Recorded recorded = record(command, {.traced_types = launch.traced_types}, std::move(header), host);
  warn_of_unused_settings(launch, sample_bytes, host);
  emit_outcome(recorded.result(), recorded, host);
}

void record_test(const Command& vm, records::Header header, const TestRequest& request, RunHost& host) {
  const Launch& launch = request.launch;
  announce_test(host);
  const TestOrder order(request);
  const Recorded recorded = record(with_arguments(vm, order.to_run()),
                                   {.is_test = true, .traced_types = launch.traced_types}, std::move(header), host);
  const std::optional<TestReport> report = order.report();
  const Verdict verdict = judge(request, report, recorded);
  if (verdict.warning) emit_warning(*verdict.warning, host);
  if (report && !report->takes_arguments && !launch.arguments.empty()) {
    emit_warning({"The file's `main` takes no arguments, so the test got none.",
                  "Give an option for the VM, such as -Dmode=fast, in `build_flags`."},
                 host);
  }
  warn_of_unused_settings(launch, request.sample_bytes, host);
  emit_outcome(verdict.result, recorded, host);
}

void throw_if_passed_over(const fs::path& file, const FileTests& found) {
  constexpr const char* next_step = "Profile one of its tests by name.";
  if (!file.native().ends_with("_test.dart")) {
    throw NotInBuild(fmt::format("`dart test` passes over {}, whose name does not end in _test.dart.", file.string()),
                     next_step);
  }
  if (found.passed_over_for.empty()) return;
  throw NotInBuild(fmt::format("`dart test` passes over {} here, for its {}.", file.string(), found.passed_over_for),
                   next_step);
}

class DartRunner final : public Runner {
 public:
  [[nodiscard]] bool handles_file(const fs::path& file) const override { return file.extension() == ".dart"; }

  [[nodiscard]] bool handles_command(const std::vector<std::string>& command) const override {
    return is_dart_command(command);
  }

  [[nodiscard]] std::vector<FoundTest> find_tests(std::string_view text) const override { return tests_in(text).tests; }

  [[nodiscard]] std::vector<ListedTest> list_tests(const TestRequest& request, RunHost& host) const override {
    const FileTests found = tests_in(decode_text(read_text(request.file).value_or("")));
    // Listing runs `main`, so a program must not be asked.
    if (!found.is_suite && (found.tests.empty() || !request.file.native().ends_with("_test.dart"))) return {};
    throw_if_passed_over(request.file, found);
    const Target target = target_of(request);
    const Command vm = vm_command(target, compile(target, host), target.home(), request.launch);
    host.progress("Listing the tests of " + request.file.string());
    const TestOrder order(request);
    const ToolResult result = run_tool(with_arguments(vm, order.to_list()), host, ToolOutput::hidden);
    if (std::optional<TestReport> report = order.report()) return std::move(report->tests);
    host.build_output(result.output);
    throw UserError(
        fmt::format("The `main` of {} {} before it had declared its tests.", target.name(), describe(result.status)),
        "See its output for the reason.");
  }

  [[nodiscard]] std::vector<fs::path> inputs_of(const TestRequest& request, RunHost& /*host*/) const override {
    return dart::inputs_of(target_of(request));
  }

  void profile_test(const TestRequest& request, RunHost& host) const override {
    const Launch& launch = request.launch;
    const Target target = target_of(request);
    const Kernel kernel = compile(target, host);
    const Command vm = vm_command(target, kernel, target.home(), launch);
    records::Header header = header_for(target, kernel, request);
    if (target.is_suite) return record_test(vm, std::move(header), request, host);
    record_program(with_arguments(vm, launch.arguments), std::move(header), launch, request.sample_bytes, host);
  }

  void profile_program(const ProgramRequest& request, RunHost& host) const override {
    const Launch& launch = request.launch;
    const RunCommand run = parse_run_command(request.command, fs::current_path());
    const Target target = target_of(request.command.front(), run.script, run.options, launch);
    const Kernel kernel = compile(target, host);
    record_program(with_arguments(vm_command(target, kernel, {}, launch), run.arguments), header_for(target, kernel),
                   launch, request.sample_bytes, host);
  }

  bool attach(const AttachRequest& request, RunHost& host) const override {
    record_attached(request.address, {.traced_types = request.traced_types}, header_in(request.project_root), host);
    return true;
  }
};

}  // namespace

const Runner& runner() {
  static const DartRunner instance;
  return instance;
}

}  // namespace heaplight::runners::dart
