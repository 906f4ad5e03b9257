#include "runners/dart/recording/isolates.h"

#include <algorithm>
#include <set>
#include <utility>

#include "runners/dart/recording/calls.h"

namespace heaplight::runners::dart {
namespace {

using namespace std::chrono_literals;

const Json& library_with(const Json& isolate, const char* key, std::string_view value) {
  static const Json none;
  for (const Json& library : field(isolate, "libraries")) {
    if (text_field(library, key) == value) return library;
  }
  return none;
}

/// The VM lists none until one of them is compiled, and until then it aborts on an id that was guessed.
Json functions_of(const std::string& library, const std::string& isolate, VmService& vm) {
  const Json contents = ask_isolate(vm, isolate, "getObject", {{"objectId", library}});
  if (!field(contents, "functions").empty()) return field(contents, "functions");
  for (const Json& script : field(contents, "scripts")) {
    ask_isolate(
        vm, isolate, "getSourceReport",
        {{"reports", Json::array({"PossibleBreakpoints"})}, {"scriptId", field(script, "id")}, {"forceCompile", true}});
  }
  return field(ask_isolate(vm, isolate, "getObject", {{"objectId", library}}), "functions");
}

}  // namespace

const Json& test_window_of(const Json& isolate) { return library_with(isolate, "name", "heaplight.test_window"); }

Isolates::Isolates(VmService& vm, bool pauses) : vm_(vm), pauses_(pauses) {
  ask_vm(vm_, "streamListen", {{"streamId", "Isolate"}});
  if (pauses_) ask_vm(vm_, "streamListen", {{"streamId", "Debug"}});
  const Json described = ask_vm(vm_, "getVM");
  for (const Json& reference : field(described, "isolates")) {
    if (!pauses_) {
      add(reference, Halt::none);
    } else if (const Json isolate = ask_isolate(vm_, text_field(reference, "id"), "getIsolate");
               text_field(field(isolate, "pauseEvent"), "kind") == "PauseStart") {
      add(reference, Halt::start);
    }
  }
}

void Isolates::listen(std::chrono::milliseconds time) {
  for (auto event = vm_.take_event(time); event; event = vm_.take_event(0ms)) hear(*event);
  for (Isolate& isolate : isolates_) {
    if (isolate.knock != 0 && reply_within(vm_, isolate.knock, 0ms)) {
      isolate.knock = 0;
      isolate.halt = Halt::visit;
    }
    if (isolate.halt == Halt::start && !isolate.has_breakpoints) set_breakpoints(isolate);
  }
}

void Isolates::gather(std::chrono::milliseconds patience) {
  for (Isolate& isolate : isolates_) {
    if (isolate.halt != Halt::none || isolate.called_at || isolate.has_finished) continue;
    isolate.called_at = Clock::now();
    if (pauses_) {
      vm_.tell("pause", {{"isolateId", isolate.id}});
    } else {
      isolate.knock = vm_.send("getMemoryUsage", {{"isolateId", isolate.id}});
    }
  }
  const auto is_awaited = [&](const Isolate& isolate) {
    return isolate.halt == Halt::none && isolate.called_at && Clock::now() < *isolate.called_at + patience;
  };
  while (std::ranges::any_of(isolates_, is_awaited)) listen(2ms);
}

void Isolates::forget_ids() {
  if (!pauses_) return;
  for (const Isolate* isolate : halted()) ask_isolate(vm_, isolate->id, "invalidateIdZone", {{"idZoneId", "zones/0"}});
}

void Isolates::release() {
  for (Isolate* isolate : halted()) {
    if (isolate->halt >= Halt::isolate_end) isolate->has_finished = true;
    isolate->halt = Halt::none;
    isolate->called_at.reset();
    if (pauses_) vm_.tell("resume", {{"isolateId", isolate->id}});
  }
}

std::vector<Isolate*> Isolates::halted() {
  std::vector<Isolate*> result;
  for (Isolate& isolate : isolates_) {
    if (isolate.halt != Halt::none) result.push_back(&isolate);
  }
  return result;
}

bool Isolates::has(Halt halt) const { return std::ranges::count(isolates_, halt, &Isolate::halt) != 0; }

std::vector<std::string> Isolates::take_vanished() { return std::exchange(vanished_, {}); }

void Isolates::hear(const Json& event) {
  const std::string kind = text_field(event, "kind");
  const Json& reference = field(event, "isolate");
  const auto isolate = std::ranges::find(isolates_, text_field(reference, "id"), &Isolate::id);
  if (isolate == isolates_.end()) {
    if (kind == (pauses_ ? "PauseStart" : "IsolateRunnable")) add(reference, pauses_ ? Halt::start : Halt::none);
  } else if (kind == "IsolateExit") {
    if (!isolate->has_finished) vanished_.push_back(isolate->name);
    isolates_.erase(isolate);
  } else if (pauses_ && kind.starts_with("Pause") && kind != "PauseStart") {
    isolate->halt = std::max(isolate->halt, halt_for(event, *isolate));
  }
}

void Isolates::add(const Json& reference, Halt halt) {
  const std::string id = text_field(reference, "id");
  if (is_set(reference, "isSystemIsolate")) {
    if (halt == Halt::start) vm_.tell("resume", {{"isolateId", id}});
    return;
  }
  if (main_.empty()) main_ = id;
  const std::string group = text_field(reference, "isolateGroupId");
  isolates_.push_back(
      {.id = id, .group = group.empty() ? id : group, .name = text_field(reference, "name"), .halt = halt});
}

Halt Isolates::halt_for(const Json& event, const Isolate& isolate) const {
  if (text_field(event, "kind") == "PauseExit") return isolate.id == main_ ? Halt::program_end : Halt::isolate_end;
  // Without a breakpoint, it is Heaplight's own pause or the program's call of `debugger`.
  if (field(event, "pauseBreakpoints").empty()) return Halt::visit;
  const std::string function = text_field(field(field(event, "topFrame"), "function"), "name");
  if (function == "beginTest") return Halt::test_begin;
  if (function == "endTest") return Halt::test_end;
  return function == "exit" ? Halt::program_end : Halt::visit;
}

void Isolates::set_breakpoints(Isolate& isolate) {
  isolate.has_breakpoints = true;
  const Json described = ask_isolate(vm_, isolate.id, "getIsolate");
  const auto break_at = [&](const Json& library, const std::set<std::string>& names) {
    if (library.is_null()) return;
    const std::string id = text_field(library, "id");
    ask_isolate(vm_, isolate.id, "setLibraryDebuggable", {{"libraryId", id}, {"isDebuggable", true}});
    for (const Json& function : functions_of(id, isolate.id, vm_)) {
      if (!names.contains(text_field(function, "name"))) continue;
      ask_isolate(vm_, isolate.id, "addBreakpointAtEntry", {{"functionId", field(function, "id")}});
    }
  };
  // It ends the process without the pause at an isolate's end.
  break_at(library_with(described, "uri", "dart:io"), {"exit"});
  break_at(test_window_of(described), {"beginTest", "endTest"});
}

}  // namespace heaplight::runners::dart
