#include "runners/dart/recording/recording.h"

#include <fmt/format.h>

#include <utility>

#include "protocol/error.h"
#include "protocol/run.pb.h"
#include "runners/dart/recording/calls.h"
#include "runners/dart/recording/recorder.h"
#include "runners/emitting/header.h"
#include "runners/process/tool.h"
#include "runners/storage/memory_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::dart {
namespace {

using namespace std::chrono_literals;

/// The user's own options come later, and so win.
std::vector<std::string> service_options(const std::string& address_file) {
  return {"--enable-vm-service=0/127.0.0.1", "--no-dds", "--no-serve-devtools", "-DSILENT_VM_SERVICE=true",
          "-DSILENT_OBSERVATORY=true", "--write-service-info=" + address_file, "--pause-isolates-on-start",
          "--pause-isolates-on-exit", "--profiler",
          // One CPU sample a second leaves the ring to allocations. These three give it 1,200,000 slots.
          "--profile-period=1000000", "--max-profile-depth=255", "--sample-buffer-duration=150000",
          // Otherwise objects that do not escape are allocated only until the optimizer gets to their function.
          "--compiler-passes=-AllocationSinking_Sink"};
}

/// A VM that Heaplight starts.
class LaunchedVm {
 public:
  LaunchedVm(Command command, RunHost& host) : host_(host) {
    const std::vector<std::string> options = service_options(address_file_.path());
    command.arguments.insert(command.arguments.begin() + 1, options.begin(), options.end());
    OutputHandler on_output;
    if (!host.shares_terminal()) on_output = [this](std::string_view text) { hear(text); };
    child_.emplace(command, on_output);
  }

  /// Passes on its output. True once it has ended.
  bool wait(std::chrono::milliseconds time) {
    if (!status_) status_ = child_->wait_for(time);
    return status_.has_value();
  }

  void obey_stop() {
    if (!status_) child_->stop(host_.stop_level());
  }

  std::string address() {
    while (!wait(5ms)) {
      throw_if_stopped(host_);
      std::string uri = text_field(Json::parse(address_file_.read(), nullptr, false), "uri");
      if (!uri.empty()) return uri;
    }
    throw_if_stopped(host_);
    throw never_started();
  }

  /// Whether it ends by itself within moments.
  bool is_ending() {
    for (const auto end = Clock::now() + 5s; !wait(10ms) && Clock::now() < end;) obey_stop();
    return status_.has_value();
  }

  void terminate() { child_->stop(StopLevel::terminate); }

  ExitStatus final_status() {
    while (!wait(10ms)) obey_stop();
    return *status_;
  }

  /// Call it once the VM has ended.
  [[nodiscard]] UserError never_started() const {
    for (const std::string& line : split(first_output_, "\r\n")) {
      if (contains(line, "Error: ")) return {"The program did not compile: " + line, "Fix that and run it again."};
    }
    return {fmt::format("Dart {} before the program started.", describe(*status_)),
            "Check its output for a compile error or an option that it does not know."};
  }

 private:
  void hear(std::string_view text) {
    constexpr std::size_t kept_bytes = 4096;
    first_output_ += text.substr(0, kept_bytes - first_output_.size());
    host_.program_output(text);
  }

  RunHost& host_;
  MemoryFile address_file_;  ///< The address holds the VM's secret. A VM that cannot write it waits for ever.
  std::string first_output_;
  std::optional<ExitStatus> status_;
  std::optional<Child> child_;
};

void connect(std::optional<Recorder>& recorder, LaunchedVm& vm, const Subject& subject, records::Header& header,
             RunHost& host) {
  const std::string address = vm.address();
  try {
    recorder.emplace(address, Recorder::Mode::launched, subject, [&vm] { vm.wait(0ms); }, host);
    recorder->prepare(header);
  } catch (const GaveUp&) {
    throw Cancelled();
  } catch (const std::runtime_error&) {
    recorder.reset();
    // The service starts before the program is compiled.
    const bool has_ended = vm.is_ending();
    throw_if_stopped(host);
    if (has_ended) throw vm.never_started();
    throw;
  }
}

}  // namespace

Recorded record(const Command& command, const Subject& subject, records::Header header, RunHost& host) {
  LaunchedVm vm(command, host);
  std::optional<Recorder> recorder;
  connect(recorder, vm, subject, header, host);
  emit_header(std::move(header), command, host);
  bool is_cut_off = false;
  try {
    while (!vm.wait(0ms)) {
      if (recorder->is_asked_to_stop()) recorder->finish();
      if (recorder->has_finished()) vm.obey_stop();
      recorder->step();
    }
  } catch (const VmGone&) {
    is_cut_off = !recorder->has_finished();
  } catch (const GaveUp&) {
    vm.obey_stop();
  }
  recorder->note_early_end();
  Recorded recorded = recorder->recorded();
  // A VM that is ending waits for its connections to close.
  recorder.reset();
  // Without them, nothing would end its next pause.
  if (is_cut_off && !vm.is_ending()) vm.terminate();
  recorded.status = vm.final_status();
  return recorded;
}

void record_attached(const std::string& address, const Subject& subject, records::Header header, RunHost& host) {
  std::optional<Recorder> recorder;
  try {
    recorder.emplace(address, Recorder::Mode::attached, subject, [] {}, host);
    recorder->prepare(header);
  } catch (const GaveUp&) {
    throw Cancelled();
  } catch (const VmGone& gone) {
    throw UserError(gone.what(), "Check that the program is still running, and attach again.");
  }
  emit_header(std::move(header), {}, host);
  try {
    while (!recorder->is_asked_to_stop()) recorder->step();
    recorder->finish();
  } catch (const VmGone&) {
    recorder->note_early_end();
  } catch (const GaveUp&) {
    recorder->note_early_end();
  } catch (...) {
    recorder->leave();
    throw;
  }
  recorder->leave();
  const Recorded recorded = recorder->recorded();
  emit_outcome(recorded.result(), recorded, host);
}

}  // namespace heaplight::runners::dart
