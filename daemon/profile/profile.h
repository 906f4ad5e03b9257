// The model of a run: what the views are functions of. It knows no runtime, file format or client.
// A Profile is an immutable snapshot, so any thread may read it. Every id in it is valid.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/profile/collection.h"
#include "daemon/profile/growing_table.h"
#include "daemon/profile/line_match.h"
#include "protocol/epochs.h"
#include "protocol/generated/messages.h"

namespace heaplight::records {
class Census;
class Table;
}  // namespace heaplight::records

namespace heaplight::profile {

enum class FileId : std::uint32_t { unknown };
/// Every profile has these functions, and a frame for each. The last two stand in for frames that a query hides.
enum class FunctionId : std::uint32_t { root, unknown, no_stack, external_code, native_code };
enum class FrameId : std::uint32_t { root, unknown, no_stack, external_code, native_code };
enum class StackId : std::uint32_t { root };
enum class SiteId : std::uint32_t { none };
enum class ThreadId : std::uint32_t { none };
enum class TypeId : std::uint32_t { unknown };
enum class ReadingId : std::uint32_t {};
enum class RemarkId : std::uint32_t {};

/// The first fields are those of messages::FunctionInfo.
struct Function {
  std::string key;
  std::string name;
  std::string label;
  std::string full_name;
  std::string module;
  bool is_user = false;
  bool is_native = false;   ///< The runtime's own machine code.
  bool is_wrapper = false;  ///< The user wants its cost charged to its caller.
  std::string module_path;
  std::string build_id;  ///< Raw bytes; empty when unknown.
  FileId file{};         ///< Where it is defined.
  std::uint32_t line = 0;
};

struct Frame {
  FunctionId function{};
  FileId file{};
  std::uint32_t line = 0;
  bool is_inlined = false;
  std::uint64_t address = 0;  ///< As the module's file numbers it; 0 when unknown.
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
  TypeId type{};
  std::uint32_t size_class = 0;  ///< As in run.proto; meaningless unless the profile knows sizes.
};

struct Thread {
  std::uint32_t process_id = 0;
  std::string process_name;
  std::uint32_t thread_id = 0;  ///< 0 for a group of threads.
  std::string name;
};

/// Records of one name are one type.
struct Type {
  std::string key;
  std::string name;
  std::string label;
  std::optional<messages::TypeKind> kind;
  std::string module;  ///< A file name.
};

struct Reading {
  std::uint64_t time_ns = 0;
  std::int64_t value = 0;
};

struct Gauge {
  std::string name;
  std::string unit;
  std::string label;  ///< Empty for the usual one.
  bool is_hidden = false;
  GrowingTable<ReadingId, Reading> readings;  ///< In order of time.
};

struct Mark {
  std::uint64_t time_ns = 0;
  std::string control;
};

/// What the runner knows about a line. No two are the same.
struct Remark {
  FileId file{};
  std::uint32_t line = 0;
  std::string text;
  std::vector<std::string> details;
};

/// Indexes into a profile's epochs, from `begin` to just before `end`.
struct EpochRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Metric {
  /// As in run.proto.
  enum class Kind : std::uint8_t { flow, level, table };

  std::string name;
  std::string unit;
  Kind kind{};
  std::uint32_t column = 0;  ///< What records call it.
  std::int64_t total = 0;
  std::int64_t error_bound = 0;  ///< How far `total` may be below the truth.
  std::shared_ptr<const records::Table> table;
};

struct Outcome {
  messages::RunResult result{};
  int exit_code = 0;
  int signal = 0;
  std::int64_t operations = 0;  ///< Of a benchmark; 0 for anything else.
};

struct Profile {
  std::string title;
  std::string runner;
  std::string project_root;  ///< As the records claim, so no reason to trust what is under it.
  std::int64_t start_unix_ms = 0;
  std::optional<messages::SourceLine> test;
  std::optional<messages::BuildInfo> build;
  std::uint64_t sample_bytes = 0;  ///< 0 when the values are exact.
  std::uint64_t duration_ns = 0;   ///< So far.
  std::vector<messages::Note> notes;
  std::optional<Outcome> outcome;  ///< Absent while the run goes on, or if it was cut off.
  std::vector<std::string> controls;
  /// It names no command or test, so its outcome only says that its records are whole.
  bool is_imported = false;
  bool knows_types = false;
  bool knows_sizes = false;
  bool knows_collections = false;
  bool knows_instances = false;
  bool takes_censuses = false;  ///< As in run.proto.
  bool has_lines = false;
  bool has_addresses = false;
  bool has_native_code = false;
  bool has_wrappers = false;
  bool is_warmed_up = false;
  std::vector<std::string> build_flags;

  std::vector<Metric> metrics;           ///< The first is the default. None if the profile lacks stacks.
  std::size_t default_metric_index = 0;  ///< As in run.proto.
  GrowingTable<FileId, std::string> files;
  GrowingTable<FunctionId, Function> functions;
  GrowingTable<FrameId, Frame> frames;
  GrowingTable<StackId, Stack> stacks;
  GrowingTable<SiteId, Site> sites;
  GrowingTable<ThreadId, Thread> threads;
  GrowingTable<TypeId, Type> types;
  records::Epochs epochs;
  std::vector<Gauge> gauges;
  std::vector<Mark> marks;
  Collections collections;
  /// In order of time. Their ids are valid, and their columns as run.proto says.
  std::vector<std::shared_ptr<const records::Census>> censuses;
  GrowingTable<RemarkId, Remark> remarks;
  /// The user's files as they were when they ran, where that was recorded.
  std::map<FileId, std::shared_ptr<const LineHashes>> line_hashes;

  [[nodiscard]] FunctionId function_of(StackId stack) const { return frames[stacks[stack].frame].function; }

  /// Besides those that every profile has.
  [[nodiscard]] bool has_frames() const { return frames.size() > index(FrameId::native_code) + 1; }

  /// It has only gauges and collections, as a collector's log does.
  [[nodiscard]] bool lacks_stacks() const { return metrics.empty(); }
  /// Throws UserError if it lacks them.
  void require_stacks() const;

  /// In the order of their records. It reads every remark of the profile.
  [[nodiscard]] std::vector<const Remark*> remarks_at(FileId file, std::uint32_t line) const;

  /// Null if the run does not know it.
  [[nodiscard]] const Metric* find_metric(const std::string& name) const;
  /// The default for no name; a number is pprof's sample index. Throws UserError, which lists
  /// the run's metrics, for an unknown one, and for any if the profile lacks stacks.
  [[nodiscard]] const Metric& metric(const std::optional<std::string>& name) const;

  /// By site. A difference of two profiles has negative values. No sum of them overflows.
  [[nodiscard]] std::vector<std::int64_t> values_by_site(const Metric& metric, EpochRange range) const;
  /// What the whole run counted at exactly each stack, by its index.
  [[nodiscard]] std::vector<std::int64_t> values_by_stack(const Metric& metric) const;

  [[nodiscard]] std::vector<std::uint64_t> epoch_ends_ns() const;
};

}  // namespace heaplight::profile
