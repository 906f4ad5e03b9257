#include "runners/dart/recording/recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "protocol/error.h"
#include "protocol/run.pb.h"
#include "runners/dart/recording/calls.h"
#include "runners/dart/recording/census.h"
#include "runners/storage/paths.h"
#include "runners/text/words.h"

namespace heaplight::runners::dart {
namespace {

using namespace std::chrono_literals;

/// How long others wait for an isolate that may be in native code: for a drain, and for what the user will see.
constexpr std::chrono::milliseconds short_patience = 100ms, long_patience = 2s;

/// A paused isolate is sure to answer, though its last traces and the count of a large heap may take a while.
constexpr std::chrono::seconds stop_patience = 15s;

/// A program makes about a million traces in a second, so the VM's ring and its answers can hold those of `slow_drain`.
constexpr std::chrono::milliseconds quick_drain = 60ms, slow_drain = 400ms;
constexpr std::int64_t many_traces = 5000;

UserError busy_error() {
  return {"The program is in native code, such as a sleep or a read, and cannot answer from there.",
          "Try again once it has gone on."};
}

}  // namespace

Recorder::Recorder(const std::string& address, Mode mode, const Subject& subject, std::function<void()> on_wait,
                   RunHost& host)
    : host_(host),
      mode_(mode),
      is_test_(subject.is_test),
      on_wait_(std::move(on_wait)),
      journal_(host),
      chart_(
          address, [this] { check_patience(); }, journal_),
      vm_(address, [this] { wait(); }),
      isolates_(vm_, mode == Mode::launched),
      heaps_(vm_, project_, journal_),
      traces_(vm_, project_, heaps_, journal_),
      inspector_(vm_) {
  heaps_.tracing.is_shared = mode == Mode::attached;
  heaps_.tracing.named_types = subject.traced_types;
}

void Recorder::prepare(records::Header& header) {
  declare_run(header);
  std::error_code error;
  project_.root = std::filesystem::weakly_canonical(header.project_root(), error);
  while (mode_ == Mode::launched && isolates_.all().empty()) isolates_.listen(10ms);
  isolates_.gather(long_patience);
  if (const auto halted = isolates_.halted(); !halted.empty()) {
    const Json first = ask_isolate(vm_, halted.front()->id, "getIsolate");
    if (mode_ == Mode::attached || project_.root.empty()) {
      project_ = project_of(first, project_.root, vm_);
      header.set_project_root(project_.root);
    }
    was_paused_ = mode_ == Mode::attached && text_field(field(first, "pauseEvent"), "kind").starts_with("Pause");
    if (header.title().empty()) {
      const std::string uri = text_field(field(first, "rootLib"), "uri");
      header.set_title(uri.starts_with("file:") ? file_of(uri).filename().string() : uri);
    }
    const auto folder = file_of(text_field(test_window_of(first), "uri")).parent_path();
    if (!lies_in(header.test().file(), folder)) project_.wrapper_folder = folder;
  }
  const Json described = ask_vm(vm_, "getVM");
  process_ = integer_field(described, "pid");
  if (contains(text_field(described, "_features"), " compressed-pointers") ||
      integer_field(described, "architectureBits") == 32) {
    heaps_.tracing.pointer_bytes = 4;
  }
}

void Recorder::step() {
  if (!is_recording_ && !has_finished_ && !is_test_) begin();
  isolates_.listen(10ms);
  wait();
  if (!is_recording_ && !has_finished_ && isolates_.has(Halt::test_begin)) begin();
  if (is_recording_) return visit();
  isolates_.take_vanished();
  has_finished_ = has_finished_ || isolates_.has(Halt::program_end);
  isolates_.release();
}

void Recorder::finish() {
  if (is_recording_) end();
  has_finished_ = true;
  isolates_.release();
}

void Recorder::leave() {
  is_leaving_ = true;
  try {
    inspector_.release();
    std::vector<std::int64_t> calls;
    // An isolate that has left a call open may be in native code for long, so it is the last choice.
    for (const bool takes_any : {false, true}) {
      for (const Isolate& isolate : isolates_.all()) {
        if (takes_any || isolate.knock == 0) std::ranges::copy(heaps_.stop_tracing(isolate), back_inserter(calls));
      }
    }
    if (!calls.empty()) reply_within(vm_, calls.back(), long_patience);
    if (has_turned_profiler_on_) vm_.tell("setFlag", {{"name", "profiler"}, {"value", "false"}});
    // Once this is answered, the service has passed on all calls before it.
    reply_within(vm_, vm_.send("getVM", {}), long_patience);
  } catch (const VmGone&) {
    return;
  }
}

void Recorder::note_early_end() {
  if (!is_recording_) return;
  is_recording_ = false;
  recorded_.duration_ns = journal_.now_ns();
  constexpr const char* missing =
      "so the last allocations are missing, and what is in use is as of the last snapshot, if there was one.";
  if (host_.stop_level() != StopLevel::none) {
    journal_.note(Notes::Level::undercount,
                  fmt::format("The run was stopped before the Dart VM's last answer, {}", missing),
                  "Take a snapshot first. Ctrl-C in a terminal ends a Dart program at once.");
  } else {
    journal_.note(Notes::Level::undercount, fmt::format("The Dart VM went away during the run, {}", missing),
                  "The data up to then is kept. Check the program's output for why it ended.");
  }
}

bool Recorder::is_asked_to_stop() const {
  return host_.stop_level() >= (mode_ == Mode::attached ? StopLevel::interrupted : StopLevel::terminate);
}

Recorded Recorder::recorded() const {
  Recorded result = recorded_;
  result.was_stopped = host_.stop_level() != StopLevel::none;
  return result;
}

void Recorder::wait() {
  if (is_leaving_) return;
  check_patience();
  chart_.update();
  if (inquiry_deadline_ && Clock::now() > *inquiry_deadline_) throw busy_error();
}

void Recorder::check_patience() {
  on_wait_();
  if (has_finished_ || !is_asked_to_stop()) return;
  if (!stop_deadline_) stop_deadline_ = Clock::now() + stop_patience;
  if (!is_recording_ || host_.stop_level() == StopLevel::kill || Clock::now() > *stop_deadline_) throw GaveUp();
}

void Recorder::turn_profiler_on() {
  const Json flags = ask_vm(vm_, "getFlagList");
  ring_slots_ = ring_slots(flags);
  if (flag_value(flags, "profiler") == "true") return;
  // Set first, since the VM may act on a call whose answer nobody waits for any more.
  has_turned_profiler_on_ = true;
  if (text_field(ask_vm(vm_, "setFlag", {{"name", "profiler"}, {"value", "true"}}), "type") == "Success") return;
  has_turned_profiler_on_ = heaps_.tracing.is_possible = false;
  journal_.note(Notes::Level::undercount,
                "The VM's profiler is off and cannot be turned on, so this run has snapshots but no allocations.",
                "Start the program with `dart --profiler`, or a Flutter app in debug mode.");
}

void Recorder::begin() {
  if (ring_slots_ == 0) turn_profiler_on();
  if (is_test_) {
    ++recorded_.tests_begun;
    isolates_.gather(long_patience);
    isolates_.forget_ids();
  }
  // An app that is running already is not kept from its chart by a count of its heap.
  if (mode_ == Mode::launched) enter_heaps();
  chart_.start();
  traces_.start(ring_slots_);
  is_recording_ = true;
  journal_.note(Notes::Level::info,
                "Only traced classes have allocations and stacks. At first those are the project's own, so lists, "
                "strings and the classes of packages show only in snapshots and in what is in use.",
                "Trace more classes from the class table, or name them with --trace.");
  if (was_paused_) {
    journal_.note(Notes::Level::info, "The program was paused when Heaplight attached, and Heaplight leaves it so.",
                  "Resume it in its debugger, or start it without --pause-isolates-on-start.");
  }
  next_drain_ = Clock::now() + quick_drain;
  if (mode_ == Mode::launched) isolates_.release();
}

void Recorder::end() {
  isolates_.gather(long_patience);
  drain();
  for (const Isolate& isolate : isolates_.all()) {
    if (isolate.halt != Halt::none || isolate.has_finished) continue;
    journal_.note(Notes::Level::undercount,
                  fmt::format("The isolate {} was in native code as the run ended, such as a sleep or a read, so its "
                              "last allocations may be missing.",
                              isolate.name),
                  "Take a snapshot while it runs Dart code or waits for an event.");
  }
  chart_.read_now();
  if (!isolates_.halted().empty()) census("");
  chart_.stop();
  recorded_.duration_ns = journal_.now_ns();
  if (isolates_.has(Halt::test_end)) ++recorded_.tests_ended;
  is_recording_ = false;
  has_finished_ = isolates_.has(Halt::program_end) || is_asked_to_stop();
}

bool Recorder::is_drain_due() {
  if (Clock::now() < next_drain_) return false;
  next_drain_ = Clock::now() + slow_drain;
  const auto is_new = [](const Isolate& isolate) { return isolate.thread == 0; };
  if (std::ranges::any_of(isolates_.all(), is_new)) return true;
  // Even an empty drain takes the isolate some 50 ms, so one that allocates nothing is left alone.
  return heaps_.traces_any() && (used_at_drain_ < 0 || chart_.used_bytes() != used_at_drain_);
}

void Recorder::visit() {
  if (!control_) control_ = host_.take_control();
  const std::shared_ptr<Inquiry> inquiry = control_ ? nullptr : host_.take_inquiry();
  const bool is_asked = control_ || inquiry;
  const auto has_only_started = [](const Isolate* isolate) { return isolate->halt == Halt::start; };
  if (!is_asked && !is_drain_due() && std::ranges::all_of(isolates_.halted(), has_only_started)) {
    enter_heaps();
    return isolates_.release();
  }

  isolates_.gather(is_asked ? long_patience : short_patience);
  const bool has_answer = !isolates_.halted().empty();
  const std::int64_t traces = has_answer ? drain() : 0;
  // A control waits for as long as no isolate answers.
  if (has_answer && control_) census(*std::exchange(control_, std::nullopt));
  if (inquiry && !inquiry->is_cancelled()) answer(*inquiry);
  if (isolates_.has(Halt::test_end) || isolates_.has(Halt::program_end)) end();
  if (!has_answer) return;
  isolates_.forget_ids();
  isolates_.release();
  // The calls themselves allocate, so the heap is measured after them.
  used_at_drain_ = traces == 0 && is_recording_ ? chart_.used_bytes() : -1;
}

std::vector<Isolate*> Recorder::enter_heaps() {
  for (const std::string& name : isolates_.take_vanished()) {
    if (!is_recording_ || !heaps_.traces_any()) break;
    journal_.note(Notes::Level::undercount,
                  "An isolate ended before Heaplight had read its last allocations, so those are missing.",
                  fmt::format("The first was {}. One that ends by itself, in a program that Heaplight started, is read "
                              "to its end.",
                              name));
  }
  heaps_.keep_those_of(isolates_.all());
  std::vector<Isolate*> result;
  for (Isolate* isolate : isolates_.halted()) {
    if (isolate->thread == 0) {
      isolate->thread = journal_.add_thread(process_, isolate->name);
      groups_.push_back(isolate->group);
    }
    if (std::ranges::count(result, isolate->group, &Isolate::group) != 0) continue;
    heaps_.enter(*isolate);
    result.push_back(isolate);
  }
  return result;
}

std::int64_t Recorder::drain() {
  enter_heaps();
  if (!heaps_.traces_any()) return 0;
  std::vector<Isolate*> isolates = isolates_.halted();
  std::erase_if(isolates, [](const Isolate* isolate) { return isolate->halt == Halt::start || isolate->has_finished; });
  const Clock::time_point start = Clock::now();
  const std::int64_t count = traces_.drain(isolates);
  // The VM lists all compiled code in each answer, which takes a large app long even if there is no trace.
  const Clock::duration rest = std::clamp<Clock::duration>(4 * (Clock::now() - start), slow_drain, 5s);
  next_drain_ = Clock::now() + (count >= many_traces ? quick_drain : mode_ == Mode::attached ? rest : slow_drain);
  return count;
}

void Recorder::census(const std::string& control) {
  inspector_.release();
  isolates_.forget_ids();
  take_census({.control = control, .is_test = is_test_}, enter_heaps(), heaps_, vm_, journal_);
  chart_.read_now();
}

void Recorder::answer(Inquiry& inquiry) {
  inquiry_deadline_ = Clock::now() + 30s;
  try {
    if (isolates_.halted().empty()) throw busy_error();
    inquiry.answer(std::visit([this](const auto& question) { return answer_to(question); }, inquiry.question()));
  } catch (const UserError& error) {
    inquiry.refuse(error.what(), error.next_step());
  } catch (const ServiceError& error) {
    inquiry.refuse(fmt::format("The Dart VM could not answer: {}.", error.what()), "Take a snapshot and try again.");
  }
  inquiry_deadline_.reset();
}

Inquiry::Answer Recorder::answer_to(const InstancesQuestion& question) {
  std::vector<IsolateClass> classes;
  for (const Isolate* isolate : enter_heaps()) {
    const std::uint32_t thread = question.thread;
    if (thread != 0 && (thread > groups_.size() || groups_[thread - 1] != isolate->group)) continue;
    for (const auto& [id, each] : heaps_.by_group[isolate->group].classes) {
      if (each.type != 0 && each.type == question.type) classes.push_back({isolate->id, id});
    }
  }
  isolates_.forget_ids();
  return inspector_.instances_of(classes, question.limit);
}

Inquiry::Answer Recorder::answer_to(const InstanceQuestion& question) {
  isolates_.forget_ids();
  return inspector_.describe(question.id);
}

Inquiry::Answer Recorder::answer_to(const TraceOrder& order) {
  for (const Isolate* isolate : enter_heaps()) {
    if (!heaps_.set_traced(*isolate, order.type, order.is_traced)) {
      throw UserError("This Dart VM cannot trace that class.",
                      "Start the program with `dart --profiler`, or a Flutter app in debug mode.");
    }
  }
  census("snapshot");
  return std::monostate{};
}

}  // namespace heaplight::runners::dart
