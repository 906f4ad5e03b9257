// The program's isolates, and when each can be asked. An isolate answers on its own thread, so one that is in native
// code, as in `sleep`, says nothing until it is back.
#pragma once

#include <chrono>
#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "runners/dart/recording/journal.h"
#include "runners/dart/service/vm_service.h"

namespace heaplight::runners::dart {

/// Why an isolate is at hand. Of two reasons, the later one here holds.
enum class Halt : std::uint8_t { none, start, visit, test_begin, test_end, isolate_end, program_end };

struct Isolate {
  std::string id;
  std::string group;
  std::string name;
  std::uint32_t thread = 0;  ///< 0 until it is in the records.
  Halt halt = Halt::none;
  std::optional<Clock::time_point> called_at;  ///< Set while a call to halt is open.
  std::int64_t knock = 0;                      ///< That call, in a VM that is not ours.
  bool has_breakpoints = false;
  bool has_finished = false;         ///< It was seen at its end.
  std::int64_t traces_from_us = 0;   ///< By the VM's clock.
  std::int64_t slots_at_drain = -1;  ///< How much of the VM's buffer had been used by its last drain, if it had one.
};

/// Those of a VM that Heaplight started are paused when they halt. Any other VM's are never paused, so that none can be
/// left that way: a halt there only means that the isolate has just answered.
class Isolates {
 public:
  Isolates(VmService& vm, bool pauses);

  /// Takes the VM's events, and waits up to `time` for the first.
  void listen(std::chrono::milliseconds time);
  /// Calls on all to halt, and waits for each until its call is `patience` old.
  void gather(std::chrono::milliseconds patience);
  /// Lets go of what the pauses keep alive: a pause tells of the variables of its frame, and so gives their values ids.
  void forget_ids();
  void release();

  [[nodiscard]] std::list<Isolate>& all() { return isolates_; }
  [[nodiscard]] std::vector<Isolate*> halted();
  [[nodiscard]] bool has(Halt halt) const;
  /// The names of those that have gone since the last call, without a halt at their end.
  std::vector<std::string> take_vanished();

 private:
  void hear(const Json& event);
  void add(const Json& reference, Halt halt);
  [[nodiscard]] Halt halt_for(const Json& event, const Isolate& isolate) const;
  void set_breakpoints(Isolate& isolate);

  VmService& vm_;
  bool pauses_;
  std::list<Isolate> isolates_;
  std::string main_;
  std::vector<std::string> vanished_;
};

/// The library of agent/test_window.dart among those of an isolate; null if there is none.
const Json& test_window_of(const Json& isolate);

}  // namespace heaplight::runners::dart
