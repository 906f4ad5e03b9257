// The memory that one process's agent writes and the runner reads. It outlives the process, so a crash
// loses nothing. The program can overwrite it by mistake, so the runner checks every id it finds here.
//
// Entries are numbered from 1, never move, and are complete before anything refers to them.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace heaplight::agent::shared {

/// A value with one writer, so updating it needs no locked instruction.
template <class T>
class Cell {
 public:
  [[nodiscard]] T get() const { return value_.load(std::memory_order_acquire); }
  void set(T value) { value_.store(value, std::memory_order_release); }
  void add(T amount) { set(value_.load(std::memory_order_relaxed) + amount); }

 private:
  std::atomic<T> value_;
};

/// One loading of an executable or library.
struct Module {
  std::uint64_t load_bias;
  std::uint32_t build_id_size;
  std::array<std::uint8_t, 36> build_id;
  std::array<char, 976> path;
};

/// Whose code an instruction is. In a test, the allocation's nearest frame that is not `library` decides
/// whether it counts.
enum class Role : std::uint8_t { unknown, library, framework, user };

/// A return address.
struct Location {
  std::uint64_t address;
  std::uint32_t module;  ///< 0 for generated code.
  Cell<Role> role;
  /// Not 0 if this stands for a call to the function at `address`, made through a pointer.
  std::uint8_t is_entry;
};

/// A node of a thread's stack trie. Its parent has a lower id.
struct Node {
  std::uint32_t parent;    ///< 0 for a thread's root.
  std::uint32_t location;  ///< In a root, the Thread.
};

struct Thread {
  std::uint32_t thread_id;  ///< 0 for threads that share a trie, one after another.
  std::array<char, 16> name;
};

struct Counts {
  std::int64_t allocated_bytes = 0;
  std::int64_t allocated_objects = 0;
  std::int64_t freed_bytes = 0;
  std::int64_t freed_objects = 0;
  std::int64_t temporary_objects = 0;

  bool operator==(const Counts&) const = default;
};

/// As in run.proto.
inline std::uint32_t size_class_of(std::uint64_t size) { return size <= 1 ? 0 : std::bit_width(size - 1); }

/// What one thread did to the blocks of one stack and size class. A thread that frees another's blocks has a counter
/// of its own for the same node, so no two threads ever write to one counter.
struct alignas(64) Counter {
  Cell<std::uint32_t> node;  ///< 0 while unused.
  /// While this is behind the header's, the counter has not changed since the peak.
  Cell<std::uint32_t> peak_generation;
  Cell<std::int64_t> bytes_at_peak;
  Cell<std::int64_t> allocated_objects;
  Cell<std::int64_t> allocated_bytes;
  Cell<std::int64_t> freed_objects;
  Cell<std::int64_t> freed_bytes;
  Cell<std::int64_t> temporary_objects;
  /// Of its first block. A stack's first counter holds blocks of that size only.
  Cell<std::uint64_t> size;

  [[nodiscard]] Counts counts() const {
    return {allocated_bytes.get(), allocated_objects.get(), freed_bytes.get(), freed_objects.get(),
            temporary_objects.get()};
  }
};
static_assert(sizeof(Counter) == 64);

struct LoggedCounts {
  std::uint32_t counter;
  Counts counts;
};

/// A point of the timeline. If the log has grown since the reading before, it also ends an epoch.
struct Reading {
  std::uint64_t time_ns;
  std::int64_t live_bytes;
  std::int64_t live_objects;
  std::int64_t rss_bytes;  ///< 0 if it was not read.
  std::uint32_t log_size;
};

/// `statm` is the text of /proc/PID/statm.
inline std::int64_t resident_bytes_in(const char* statm, std::int64_t page_size) {
  const char* const second = std::strchr(statm, ' ');
  return second == nullptr ? 0 : std::strtoll(second, nullptr, 10) * page_size;
}

inline std::uint64_t monotonic_ns() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(now.tv_nsec);
}

/// How many live bytes a busy thread may leave out of the header.
inline constexpr std::int64_t slack_bytes = 32 * 1024;

/// Ways in which a profile can miss allocations. Each is a bit of Header::gaps.
enum class Gap : std::uint32_t {
  tables_full = 1,
  out_of_memory = 2,
  own_malloc = 4,
  own_operator_new = 8,
  silent_allocator = 16,
};

/// How the latest scan for leaks went.
enum class LeakScan : std::uint32_t { none, done, blocks_missing, threads_not_stopped, failed };

/// The blocks of one counter that nothing reachable points to.
struct Lost {
  std::int64_t bytes;
  std::int64_t objects;
};

struct Header {
  // The highest id handed out so far. It may pass the table's capacity.
  std::atomic<std::uint32_t> modules;
  std::atomic<std::uint32_t> locations;
  std::atomic<std::uint32_t> nodes;
  std::atomic<std::uint32_t> threads;
  std::atomic<std::uint32_t> counters;
  std::atomic<std::uint32_t> readings;

  std::atomic<std::uint32_t> gaps;
  std::atomic<std::uint32_t> tests_begun;
  std::atomic<std::uint32_t> tests_ended;
  std::atomic<LeakScan> leak_scan;
  /// Allocations made during a test by threads that are older than it.
  std::atomic<std::uint64_t> outsider_objects;

  /// On the process's clock: when the first test began, and when the latest ended.
  std::atomic<std::uint64_t> test_begin_ns;
  std::atomic<std::uint64_t> test_end_ns;
  std::atomic<std::uint64_t> waited_ns;
  std::atomic<std::uint64_t> clock_stopped_ns;

  // Every thread reads these all the time, so they have a cache line to themselves.
  /// Rises at each new high of live bytes.
  alignas(64) std::atomic<std::uint32_t> peak_generation;
  /// The one value that the runner writes. While it is not 0, only frees are counted.
  std::atomic<std::uint32_t> is_paused;

  alignas(64) std::atomic<std::int64_t> live_bytes;
  std::atomic<std::int64_t> live_objects;
  std::atomic<std::int64_t> peak_bytes;
  std::atomic<std::uint32_t> recording_threads;
  std::atomic<std::uint32_t> threads_with_slack;

  /// The system's monotonic clock, less the time that the process has waited for the runner.
  [[nodiscard]] std::uint64_t clock_ns() const {
    const std::uint64_t now = monotonic_ns();
    const std::uint64_t stopped = clock_stopped_ns;
    return stopped != 0 ? stopped : now - waited_ns;
  }
};

template <class T>
struct Table {
  T* entries = nullptr;
  std::uint32_t capacity = 0;

  [[nodiscard]] bool holds(std::uint64_t id) const { return id != 0 && id < capacity; }
  T& operator[](std::uint32_t id) const { return entries[id]; }
};

/// Puts tables one after another, each on pages of its own.
struct TablePlacer {
  std::uintptr_t base = 0;
  std::size_t size_bytes = 0;

  template <class T>
  void take(T*& start, std::size_t count) {
    constexpr std::size_t alignment = 4096;
    start = reinterpret_cast<T*>(base + size_bytes);  // NOLINT(performance-no-int-to-ptr)
    size_bytes += (count * sizeof(T) + alignment - 1) / alignment * alignment;
  }

  template <class T>
  void place(Table<T>& table, std::uint32_t capacity) {
    table.capacity = capacity;
    take(table.entries, capacity);
  }
};

/// The mapping is sparse, so large tables cost address space only. For a process that is short of
/// that, each step of `shrink` halves them.
struct Layout {
  static constexpr std::uint32_t max_shrink = 10;
  static constexpr std::uint32_t max_counters = 1U << 23;

  Header* header = nullptr;
  Table<Counter> counters;
  Table<Lost> lost;  ///< By counter.
  Table<Node> nodes;
  Table<Location> locations;
  Table<Thread> threads;
  Table<Module> modules;
  Table<Reading> readings;
  Table<LoggedCounts> log;
  std::size_t size_bytes = 0;

  static Layout at(std::uintptr_t base, std::uint32_t shrink) {
    Layout layout;
    TablePlacer placer{base};
    placer.take(layout.header, 1);
    placer.place(layout.counters, max_counters >> shrink);
    placer.place(layout.lost, max_counters >> shrink);
    placer.place(layout.nodes, (1U << 26) >> shrink);
    placer.place(layout.locations, (1U << 22) >> shrink);
    placer.place(layout.threads, 1U << 16);
    placer.place(layout.modules, 1U << 12);
    placer.place(layout.readings, 1U << 13);
    placer.place(layout.log, (1U << 16) >> shrink);
    layout.size_bytes = placer.size_bytes;
    return layout;
  }
};

}  // namespace heaplight::agent::shared
