// The model of a run: what the views are functions of. It knows no runtime, file format or client.
// A Profile is an immutable snapshot, so any thread may read it. Every id in it is valid.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/growing_table.h"
#include "protocol/epochs.h"
#include "protocol/generated/messages.h"

namespace heaplight::records {
class Table;
}

namespace heaplight::profile {

enum class FileId : std::uint32_t { unknown };
enum class FunctionId : std::uint32_t { root };
enum class FrameId : std::uint32_t { root };
enum class StackId : std::uint32_t { root };
enum class SiteId : std::uint32_t { none };
enum class ThreadId : std::uint32_t { none };

/// The fields are those of messages::FunctionInfo.
struct Function {
  std::string key;
  std::string name;
  std::string label;
  std::string full_name;
  std::string module;
  bool is_user = false;
};

struct Frame {
  FunctionId function{};
  FileId file{};
  std::uint32_t line = 0;
};

/// A node of the stack trie. Its id is above its parent's, so one pass over the table, up or down, does
/// the work of a walk from every leaf.
struct Stack {
  StackId parent{};
  FrameId frame{};
};

/// What counters are keyed by. Its stack is never the root.
struct Site {
  StackId stack{};
  ThreadId thread{};
};

struct Metric {
  /// As in run.proto.
  enum class Kind : std::uint8_t { flow, level, table };

  std::string name;
  std::string unit;
  Kind kind{};
  std::uint32_t column = 0;  ///< What records call it.
  std::int64_t total = 0;
  std::shared_ptr<const records::Table> table;
};

struct Outcome {
  messages::RunResult result{};
  int exit_code = 0;
  int signal = 0;
};

struct Profile {
  std::string title;
  std::optional<messages::SourceLine> test;
  std::optional<messages::BuildInfo> build;
  std::uint64_t sample_bytes = 0;  ///< 0 when the values are exact.
  std::uint64_t duration_ns = 0;   ///< So far.
  std::vector<messages::Note> notes;
  std::optional<Outcome> outcome;  ///< Absent while the run goes on, or if it was cut off.

  std::vector<Metric> metrics;  ///< At least one. The first is the default.
  GrowingTable<FileId, std::string> files;
  GrowingTable<FunctionId, Function> functions;
  GrowingTable<FrameId, Frame> frames;
  GrowingTable<StackId, Stack> stacks;
  GrowingTable<SiteId, Site> sites;
  records::Epochs epochs;

  [[nodiscard]] FunctionId function_of(StackId stack) const { return frames[stacks[stack].frame].function; }

  /// Null if the run does not know it.
  [[nodiscard]] const Metric* find_metric(const std::string& name) const;
  /// The default for no name. Throws UserError, which lists the run's metrics, for an unknown one.
  [[nodiscard]] const Metric& metric(const std::optional<std::string>& name) const;
  /// What was counted at exactly each stack, by its index. No value is negative, and no sum of them overflows.
  [[nodiscard]] std::vector<std::int64_t> values_by_stack(const Metric& metric) const;
};

}  // namespace heaplight::profile
