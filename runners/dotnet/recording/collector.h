// Reads the profiled process and emits what has changed. Only the run's thread may call it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runners/counting/recording/process_reader.h"
#include "runners/counting/recording/run_timeline.h"
#include "runners/dotnet/recording/catalog.h"
#include "runners/dotnet/recording/managed_memory.h"
#include "runners/dotnet/recording/modules.h"
#include "runners/dotnet/recording/stack_resolver.h"
#include "runners/emitting/definitions.h"
#include "runners/emitting/notes.h"
#include "runners/runner.h"

namespace heaplight::runners::dotnet {

class Collector {
 public:
  Collector(std::shared_ptr<const ManagedMemory> memory, RunTimeline& timeline, Notes& notes, RunHost& host);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  ~Collector() = default;

  [[nodiscard]] const ManagedMemory& memory() const { return *memory_; }

  /// Takes a reading for the gauges only.
  void sample();
  /// Closes an epoch. With `is_last`, the process counts as ended.
  void collect(bool is_last);

  /// The process's clock at the latest reading.
  [[nodiscard]] std::uint64_t now_ns() const { return now_ns_; }

 private:
  void emit_collections();
  void note_modules();
  void note_garbage();

  std::shared_ptr<const ManagedMemory> memory_;
  RunTimeline& timeline_;
  Notes& notes_;
  RunHost& host_;
  Definitions definitions_;
  Modules modules_;
  Catalog catalog_;
  StackResolver stacks_;
  ProcessReader reader_;

  std::uint64_t origin_ns_;
  std::uint64_t now_ns_;
  std::uint32_t next_collection_ = 0;
  std::optional<managed::Collection> last_collection_;
  bool has_ended_ = false;
};

}  // namespace heaplight::runners::dotnet
