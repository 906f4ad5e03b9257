// How the runner and the agent talk: through two files in memory, which the agent opens by way of /proc. Neither side
// ever waits for the other, and what the agent has written outlasts it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "runners/process/child.h"
#include "runners/process/descriptor.h"

namespace heaplight::runners::go {

/// As in agent/reports.go. Times are those of CLOCK_MONOTONIC.
enum class MessageKind : std::uint8_t {
  started = 1,  ///< The address of the executable's entry; the file of runtime.GC.
  began,        ///< The time; the collections so far.
  ended,        ///< The time; the collections so far; the sampling rate.
  place,        ///< A return address; its line; its function's line; whether that is inlined; its name; the file.
  bucket,       ///< An id; the size of its blocks; its stack, innermost first.
  count,        ///< A bucket; the blocks allocated so far; those freed.
  counted,      ///< Ends the counts of one moment: the time; a CountReason; the sampling rate.
  gauges,       ///< The time; the heap's bytes, objects and goal; resident pages; tiny objects that shared a block.
  trace_line,   ///< The time of the runtime's start; a line of gctrace; 128 words of its work, 32 of gcController.
  obeyed,       ///< The time; a Control.
  operations,   ///< Those of a benchmark's round that was recorded.
  test_began,
  test_ended,
  older_goroutine,  ///< The function of one that was there before the test.
};

/// In frames. Before Go 1.23 the runtime keeps 32, whatever it is asked.
constexpr std::size_t deepest_stack = 1000;

enum class CountReason : std::uint8_t { refresh, discard, after_collection, at_death };

enum class Control : char { snapshot = 's', reset = 'r', collect = 'c', prepare_to_stop = 'p' };

/// Gives its fields in order. Past its end they are zero or empty.
class Message {
 public:
  Message(MessageKind kind, std::string_view fields) : kind_(kind), fields_(fields) {}

  [[nodiscard]] MessageKind kind() const { return kind_; }
  [[nodiscard]] bool has_word() const { return fields_.size() >= sizeof(std::uint64_t); }
  std::uint64_t word();
  std::string_view text();

 private:
  MessageKind kind_;
  std::string_view fields_;
};

struct Order {
  std::uint64_t rate = 1;  ///< As runtime.MemProfileRate.
  std::string test;        ///< A top-level function; empty for a program.
  bool warms_up = false;
  std::uint64_t iterations = 0;  ///< Those of a benchmark's measured round; 0 if every round is measured.
};

class AgentLink {
 public:
  /// Throws UserError.
  AgentLink();

  /// The agent undoes the changes to the environment as it starts.
  [[nodiscard]] Command with_order(Command command, const Order& order) const;

  /// Hands over the messages that have come since the last call.
  void read(const std::function<void(Message)>& on_message);
  /// Whether bytes have come that are no message. Nothing after them is read.
  [[nodiscard]] bool is_damaged() const { return is_damaged_; }
  void send(Control control);

 private:
  void hand_over(const std::function<void(Message)>& on_message);

  Descriptor reports_;
  Descriptor controls_;
  std::string unread_;
  bool is_damaged_ = false;
};

}  // namespace heaplight::runners::go
