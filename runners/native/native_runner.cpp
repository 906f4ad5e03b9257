#include "runners/native/native_runner.h"

#include <algorithm>
#include <array>

#include "protocol/run.pb.h"
#include "protocol/text.h"
#include "runners/emitting/header.h"
#include "runners/emitting/launching.h"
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

/// The header tells that the program has started. Its build folder is free from then on, and notes that come at once
/// show while the test still runs.
class NotingHost final : public ForwardingHost {
 public:
  NotingHost(RunHost& host, const TestPlan& plan) : ForwardingHost(host), plan_(plan) {}

  void emit(const records::Record& record) override {
    ForwardingHost::emit(record);
    if (!record.has_header()) return;
    plan_.build.lock->release();
    for (const Note& note : plan_.notes) emit_note(note, *this);
  }

 private:
  const TestPlan& plan_;
};

records::Header header_for(const std::string& title, std::uint64_t sample_bytes) {
  records::Header header;
  header.set_runner("native");
  header.set_title(title);
  declare_sampling(header, sample_bytes);
  return header;
}

records::Header header_for(const TestRequest& request, const TestPlan& plan) {
  records::Header header = header_for(request.name, request.sample_bytes);
  header.set_project_root(plan.build.project);
  header.set_is_warmed_up(plan.run.order.warms_up != 0);
  declare_test(header, request);
  if (plan.line != 0) header.mutable_test()->set_line(static_cast<std::uint32_t>(plan.line));
  records::Build& build = *header.mutable_build();
  build.set_folder(plan.build.folder);
  build.set_configuration(plan.build.configuration);
  build.set_preset(plan.build.preset);
  build.set_target(plan.build.target);
  build.set_is_private(plan.build.is_private);
  for (const std::string& flag : request.launch.build_flags) build.add_flags(flag);
  return header;
}

void record_program(const Command& command, records::Header header, RunHost& host) {
  const Recorded recorded = record(command, Scope::program, std::move(header), host);
  emit_outcome(recorded.result(), recorded, host);
}

void profile_main(const TestRequest& request, RunHost& host) {
  const TestPlan plan = plan_program(request, host);
  announce_program(host);
  NotingHost noting(host, plan);
  record_program(plan.invocation.command, header_for(request, plan), noting);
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

    announce_test(host);
    NotingHost noting(host, plan);
    Recorded recorded = record(plan.run.command, Scope::test, header_for(request, plan), noting, plan.run.order);
    if (plan.invocation.is_wrapped()) recorded = with_wrapped_signal(recorded);

    const Verdict verdict = judge(recorded, plan.framework->read_results(plan.report->read()), plan.run.order);
    if (verdict.warning) emit_warning(*verdict.warning, host);
    emit_outcome(verdict.result, recorded, host);
  }

  void profile_program(const ProgramRequest& request, RunHost& host) const override {
    const Command command = placed({.arguments = request.command}, request.launch);
    throw_if_stopped(host);
    record_program(command, header_for(find_program(command).filename(), request.sample_bytes), host);
  }
};

}  // namespace

const Runner& runner() {
  static const NativeRunner instance;
  return instance;
}

}  // namespace heaplight::runners::native
