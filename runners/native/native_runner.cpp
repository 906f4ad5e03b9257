#include "runners/native/native_runner.h"

#include <algorithm>
#include <array>

#include "protocol/run.pb.h"
#include "protocol/text.h"
#include "runners/forwarding_host.h"
#include "runners/native/frameworks/test_cases.h"
#include "runners/native/frameworks/verdict.h"
#include "runners/native/gtest/definitions.h"
#include "runners/native/launch.h"
#include "runners/native/recording/recording.h"
#include "runners/native/source/entry_point.h"
#include "runners/native/test_plan.h"
#include "runners/process/tool.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;
using records::Outcome;

void emit_note(const Remark& remark, RunHost& host) {
  records::Record record;
  records::Note& note = *record.mutable_note();
  note.set_level(remark.is_warning ? records::Note::WARNING : records::Note::INFO);
  note.set_cause(remark.cause);
  note.set_next_step(remark.next_step);
  host.emit(record);
}

void emit_outcome(Outcome::Result result, const ExitStatus& status, const Recorded& recorded, RunHost& host) {
  records::Record record;
  Outcome& outcome = *record.mutable_outcome();
  outcome.set_result(result);
  outcome.set_exit_code(status.code);
  outcome.set_signal(status.signal);
  outcome.set_duration_ns(recorded.duration_ns);
  host.emit(record);
}

/// The header tells that the program has started. Its build folder is free from then on, and notes that come at once
/// show while the test still runs.
class RemarkingHost final : public ForwardingHost {
 public:
  RemarkingHost(RunHost& host, const TestPlan& plan) : ForwardingHost(host), plan_(plan) {}

  void emit(const records::Record& record) override {
    ForwardingHost::emit(record);
    if (!record.has_header()) return;
    plan_.build.lock->release();
    for (const Remark& remark : plan_.remarks) emit_note(remark, *this);
  }

 private:
  const TestPlan& plan_;
};

records::Header header_for(const std::string& title, std::uint64_t sample_bytes) {
  records::Header header;
  header.set_runner("native");
  header.set_title(title);
  header.set_sample_bytes(sample_bytes == 1 ? 0 : sample_bytes);
  return header;
}

records::Header header_for(const TestRequest& request, const TestPlan& plan) {
  records::Header header = header_for(request.name, request.sample_bytes);
  header.set_project_root(plan.build.project);
  header.set_is_warmed_up(plan.run.order.warms_up != 0);
  records::Test& test = *header.mutable_test();
  test.set_name(request.name);
  test.set_file(request.file);
  test.set_line(static_cast<std::uint32_t>(plan.line != 0 ? plan.line : request.line));
  records::Build& build = *header.mutable_build();
  build.set_folder(plan.build.folder);
  build.set_configuration(plan.build.configuration);
  build.set_preset(plan.build.preset);
  build.set_target(plan.build.target);
  build.set_is_private(plan.build.is_private);
  for (const std::string& flag : request.launch.build_flags) build.add_flags(flag);
  return header;
}

Outcome::Result result_of(const Verdict& verdict) {
  using Result = Verdict::Result;
  switch (verdict.result) {
    case Result::passed:
      return Outcome::PASSED;
    case Result::skipped:
      return Outcome::SKIPPED;
    case Result::crashed:
      return Outcome::CRASHED;
    case Result::stopped:
      return Outcome::STOPPED;
    case Result::failed:
      break;
  }
  return Outcome::FAILED;
}

void record_program(const Command& command, records::Header header, RunHost& host) {
  throw_if_stopped(host);
  const Recorded recorded = record(command, Scope::program, std::move(header), host);
  const Outcome::Result by_itself = recorded.status.signal != 0 ? Outcome::CRASHED : Outcome::EXITED;
  emit_outcome(recorded.was_stopped ? Outcome::STOPPED : by_itself, recorded.status, recorded, host);
}

void profile_main(const TestRequest& request, RunHost& host) {
  const TestPlan plan = plan_program(request, host);
  host.progress("Running the program");
  RemarkingHost remarking(host, plan);
  record_program(plan.invocation.command, header_for(request, plan), remarking);
}

class NativeRunner final : public Runner {
 public:
  [[nodiscard]] bool handles_file(const fs::path& file) const override {
    constexpr std::array<std::string_view, 14> extensions = {".cpp", ".cc",  ".cxx", ".c++", ".c",   ".h",   ".hpp",
                                                             ".hh",  ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".inc"};
    return std::ranges::count(extensions, ascii_lowercase(file.extension().string())) > 0;
  }

  [[nodiscard]] bool handles_command(const std::vector<std::string>& /*command*/) const override { return true; }

  [[nodiscard]] bool runs_on_request(std::string_view test_name) const override {
    const std::size_t at = test_name.find("DISABLED_");
    return at == 0 || (at != std::string_view::npos && (test_name[at - 1] == '.' || test_name[at - 1] == '/'));
  }

  [[nodiscard]] std::vector<FoundTest> find_tests(std::string_view text) const override {
    std::vector<FoundTest> tests;
    for (const auto find : {gtest::find_definitions, find_test_cases}) {
      for (Definition& definition : find(text)) tests.push_back(std::move(definition.test));
    }
    if (text.find("main") != std::string_view::npos) {
      std::ranges::copy(find_entry_points(tokenize(text)), std::back_inserter(tests));
    }
    std::ranges::stable_sort(tests, {}, &FoundTest::line);
    return tests;
  }

  [[nodiscard]] std::vector<ListedTest> list_tests(const TestRequest& request, RunHost& host) const override {
    return list_file(request, host);
  }

  [[nodiscard]] std::vector<fs::path> inputs_of(const TestRequest& request, RunHost& host) const override {
    return build_inputs(request, host);
  }

  void profile_test(const TestRequest& request, RunHost& host) const override {
    if (request.is_program) {
      profile_main(request, host);
      return;
    }
    const TestPlan plan = plan_test(request, host);

    throw_if_stopped(host);
    host.progress("Running the test");
    RemarkingHost remarking(host, plan);
    const Recorded recorded =
        record(plan.run.command, Scope::test, header_for(request, plan), remarking, plan.run.order);

    const Verdict verdict = judge(recorded, plan.framework->read_results(plan.report->read()), plan.run.order,
                                  plan.invocation.is_wrapped());
    if (verdict.remark) emit_note(*verdict.remark, host);
    emit_outcome(result_of(verdict), verdict.status, recorded, host);
  }

  void profile_program(const ProgramRequest& request, RunHost& host) const override {
    const Command command = placed({.arguments = request.command}, request.launch);
    record_program(command, header_for(find_program(command).filename(), request.sample_bytes), host);
  }
};

}  // namespace

const Runner& runner() {
  static const NativeRunner instance;
  return instance;
}

}  // namespace heaplight::runners::native
