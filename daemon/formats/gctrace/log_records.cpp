#include "daemon/formats/gctrace/log_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "daemon/formats/gctrace/processes.h"
#include "protocol/run.pb.h"

namespace heaplight::formats {
namespace {

using records::Note;
using records::Record;

constexpr int log_rows_per_record = 4096;

struct Curve {
  const char* name;
  const char* label;
  bool is_hidden = false;
  const char* unit = "bytes";
};

/// The scavenger's are in the order of ScavengerFigure.
constexpr std::size_t heap_curve = 0;
constexpr std::size_t goal_curve = 1;
constexpr std::size_t first_scavenger_curve = 2;
constexpr Curve curves[] = {
    {"live_bytes", "Heap in use"},
    {"heap_goal_bytes", "Heap goal"},
    {"scavenger_in_use_bytes", "Spans in use"},
    {"scavenger_idle_bytes", "Idle spans"},
    {"scavenger_system_bytes", "Taken from the system"},
    {"scavenger_released_bytes", "Released"},
    {"scavenger_consumed_bytes", "Consumed"},
    {"scavenger_utilization", "Share in use", true, "percent"},
};
static_assert(std::size(curves) == first_scavenger_curve + std::tuple_size_v<ScavengerLine>);

void add_phases(const GcLine& line, records::Collection& collection) {
  constexpr const char* three[] = {"Sweep termination", "Mark and scan", "Mark termination"};
  constexpr const char* five[] = {"Sweep termination", "Scan", "Synchronize", "Mark", "Mark termination"};
  constexpr const char* parts[] = {"Assist", "Background", "Idle"};
  for (std::size_t i = 0; i < line.phase_count; ++i) {
    records::Collection::Phase& phase = *collection.add_phases();
    phase.set_name(line.phase_count == std::size(three) ? three[i] : five[i]);
    phase.set_clock_ns(line.clock_ns[i]);
    phase.set_cpu_ns(line.cpu_ns[i]);
    phase.set_is_pause(i == 0 || i == line.phase_count - 1);
    for (std::size_t k = 0; i == line.phase_count - 2 && k < std::size(parts); ++k) {
      records::Collection::Phase& part = *collection.add_phases();
      part.set_name(parts[k]);
      part.set_cpu_ns(line.marking_cpu_ns[k]);
      part.set_is_part(true);
    }
  }
}

class LogEmitter {
 public:
  explicit LogEmitter(const records::RecordHandler& handler) : handler_(handler) {
    for (std::size_t i = 0; i < gauges_.size(); ++i) {
      records::Gauges& gauge = *gauges_[i].mutable_gauges();
      gauge.set_name(curves[i].name);
      gauge.set_label(curves[i].label);
      gauge.set_unit(curves[i].unit);
      gauge.set_is_hidden(curves[i].is_hidden);
    }
  }

  void add(const TracedProcess& process) {
    start_ns_ = end_ns_;
    if (start_ns_ > 0) {
      Record record;
      record.mutable_mark()->set_time_ns(start_ns_);
      record.mutable_mark()->set_control("next_process");
      handler_(record);
    }
    const GcLine* previous = nullptr;
    for (const GcLine* line : process.collections) {
      add_collection(*line);
      add_heap(*line, previous);
      previous = line;
    }
    for (const auto& [line, time_ns] : process.scavenges) {
      for (std::size_t i = 0; i < line->size(); ++i) {
        if (const auto value = (*line)[i]) add_reading(first_scavenger_curve + i, time_ns, *value);
      }
    }
    flush();
  }

  [[nodiscard]] std::uint64_t end_ns() const { return end_ns_; }

 private:
  void add_collection(const GcLine& line) {
    if (collections_.collections().collections_size() == log_rows_per_record) flush();
    records::Collection& collection = *collections_.mutable_collections()->add_collections();
    collection.set_number(line.number);
    collection.set_start_ns(start_ns_ + line.start_ns);
    collection.set_duration_ns(line.duration_ns());
    collection.set_heap_before(line.heap_bytes[0]);
    collection.set_heap_at_end(line.heap_bytes[1]);
    collection.set_heap_after(line.heap_bytes[2]);
    if (line.goal_bytes) collection.set_heap_goal(*line.goal_bytes);
    collection.set_cpu_percent(static_cast<float>(line.cpu_percent));
    collection.set_processors(line.processors);
    if (line.is_forced) collection.set_is_forced(*line.is_forced);
    collection.set_size_step(mebibyte);
    add_phases(line, collection);
    end_ns_ = std::max(end_ns_, start_ns_ + line.end_ns());
  }

  void add_heap(const GcLine& line, const GcLine* previous) {
    add_reading(heap_curve, line.start_ns, line.heap_bytes[0]);
    add_reading(heap_curve, line.end_ns(), line.heap_bytes[1]);
    add_reading(heap_curve, line.end_ns(), line.heap_bytes[2]);
    // A collection's goal was set as the one before it ended.
    const bool follows = previous != nullptr && previous->number + 1 == line.number;
    if (line.goal_bytes) add_reading(goal_curve, follows ? previous->end_ns() : line.start_ns, *line.goal_bytes);
  }

  void add_reading(std::size_t curve, std::uint64_t time_ns, std::uint64_t value) {
    // Starts are cut to whole milliseconds, so one may seem to come before the end of the collection before it.
    latest_ns_[curve] = std::max(latest_ns_[curve], start_ns_ + time_ns);
    gauges_[curve].mutable_gauges()->add_times_ns(latest_ns_[curve]);
    gauges_[curve].mutable_gauges()->add_values(static_cast<std::int64_t>(value));
  }

  void flush() {
    handler_(collections_);
    collections_.mutable_collections()->clear_collections();
    for (Record& record : gauges_) {
      if (record.gauges().values().empty()) continue;
      handler_(record);
      record.mutable_gauges()->clear_times_ns();
      record.mutable_gauges()->clear_values();
    }
  }

  const records::RecordHandler& handler_;
  Record collections_;
  std::array<Record, std::size(curves)> gauges_;
  std::array<std::uint64_t, std::size(curves)> latest_ns_{};
  std::uint64_t start_ns_ = 0;  ///< Of the current process.
  std::uint64_t end_ns_ = 0;
};

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// The collections that the numbers skip.
std::uint64_t missing_count(const std::vector<TracedProcess>& processes) {
  std::uint64_t count = 0;
  for (const TracedProcess& process : processes) {
    count += process.collections.back()->number - process.collections.front()->number + 1 - process.collections.size();
  }
  return count;
}

void emit_notes(const GcLog& log, const std::vector<TracedProcess>& processes, const records::RecordHandler& handler) {
  const auto emit = [&](Note::Level level, const std::string& cause, const char* next_step) {
    Record record;
    record.mutable_note()->set_level(level);
    record.mutable_note()->set_cause(cause);
    record.mutable_note()->set_next_step(next_step);
    handler(record);
  };
  const auto emit_torn = [&](const TornLines& torn, std::string_view noun) {
    if (torn.count() == 0) return;
    emit(
        Note::WARNING,
        fmt::format("Heaplight could not read {} of {} ({}line {}), so the figures leave {} out.",
                    counted(torn.count(), noun), log.name, torn.count() == 1 ? "" : "the first on ", torn.first_line(),
                    torn.count() == 1 ? "it" : "them"),
        "Other output tears Go's lines: send the program's own elsewhere than standard error, or use `heaplight run`.");
  };
  emit_torn(log.torn_collections, "gc line");
  emit_torn(log.torn_scavenges, "scavenger line");
  if (const std::uint64_t missing = missing_count(processes); missing > log.torn_collections.count()) {
    emit(Note::WARNING, fmt::format("The numbers in {} skip {}.", log.name, counted(missing, "collection")),
         "Check whether the log was filtered, or its logger drops lines.");
  }
  if (processes.size() > 1) {
    emit(Note::WARNING,
         fmt::format("{} seems to be from {} processes. They are shown one after another, and the totals are of all.",
                     log.name, processes.size()),
         "Log each process by itself. GODEBUG also applies to `go run` and `go test`, so build the program first.");
  }
  emit(Note::INFO,
       "Go's log rounds sizes down to what it calls MB, 1,048,576 bytes. Heaplight's MB is 1,000,000 bytes, so the "
       "log's 100 MB shows as 104.9 MB.",
       "");
  if (log.periodic_count > 0) {
    emit(Note::INFO,
         "`GC forced` in the log means that two minutes had passed without a collection. Only those that the program "
         "asked for count as forced.",
         "");
  }
}

}  // namespace

void emit_log_records(const GcLog& log, const std::string& title, const records::RecordHandler& handler) {
  Record record;
  record.mutable_header()->set_runner("gctrace");
  record.mutable_header()->set_title(title);
  record.mutable_header()->set_knows_collections(true);
  record.mutable_header()->set_lacks_stacks(true);
  handler(record);

  const std::vector<TracedProcess> processes = processes_of(log);
  LogEmitter emitter(handler);
  for (const TracedProcess& process : processes) emitter.add(process);
  emit_notes(log, processes, handler);
  record.mutable_outcome()->set_duration_ns(emitter.end_ns());
  handler(record);
}

}  // namespace heaplight::formats
