// What the .NET agent writes beyond the counters and tries. It follows them in the same shared memory, and the same
// rules hold: see counting/agent/shared_memory.h.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runners/counting/agent/shared_memory.h"

namespace heaplight::agent::managed {

/// UTF-8, in the table of letters.
struct Text {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
};

/// A path that has this is that of a framework that came with the runtime.
inline constexpr std::string_view framework_folder = "/shared/Microsoft.";

struct Module {
  /// Absolute, unless it was not loaded from a file of its own.
  Text path;
  /// The MVID. All 0 for a file of the runtime, which no build replaces.
  std::array<std::uint8_t, 16> version_id{};
};

struct Method {
  enum class Kind : std::uint32_t { declared, generated, native };  // NOLINT(performance-enum-size)

  Kind kind = Kind::declared;
  std::uint32_t module = 0;  ///< 0 unless it is declared.
  std::uint32_t token = 0;
  /// For when the module's file does not tell. Empty for a file of the runtime.
  Text name;
};

/// What the location of a trie's node is.
struct Place {
  static constexpr std::uint32_t unknown_offset = UINT32_MAX;

  std::uint32_t method = 0;
  std::uint32_t il_offset = unknown_offset;
};

/// The types that it is made of have lower ids.
struct Type {
  std::uint32_t module = 0;  ///< 0 for an array or a pointer.
  std::uint32_t token = 0;
  std::uint32_t rank = 0;  ///< 0 unless it is an array, whose one argument is its element.
  std::uint32_t is_value = 0;
  std::uint32_t first_argument = 0;
  std::uint32_t argument_count = 0;
  Text name;  ///< As in Method.
};

struct Amount {
  std::int64_t objects = 0;
  std::int64_t bytes = 0;
};

struct Objects {
  /// This many types are listed for their objects, and as many for their bytes.
  static constexpr std::size_t top_types = 10;

  struct OfType {
    std::uint32_t type = 0;  ///< 0 ends the list.
    Amount amount;
  };

  Amount all;
  std::array<OfType, 2 * top_types> types{};
};

struct Collection {
  std::uint64_t number = 0;
  std::uint64_t start_ns = 0;
  std::uint64_t duration_ns = 0;
  std::uint64_t heap_before = 0;
  std::uint64_t heap_after = 0;
  std::uint32_t generation = 0;
  std::uint32_t is_forced = 0;
  Objects collected, survived;
};

inline constexpr std::uint32_t oldest_generation = 2;

/// A number that threads of both processes can wait on.
struct Signal {
  std::atomic<std::uint32_t> value;

  void wake() { syscall(SYS_futex, &value, FUTEX_WAKE, INT_MAX); }
  /// It may return early.
  void wait_while(std::uint32_t known, const timespec* longest = nullptr) {
    syscall(SYS_futex, &value, FUTEX_WAIT, known, longest);
  }
};

struct Header {
  // The highest id handed out so far.
  std::atomic<std::uint32_t> letters;
  std::atomic<std::uint32_t> modules;
  std::atomic<std::uint32_t> methods;
  std::atomic<std::uint32_t> places;
  std::atomic<std::uint32_t> types;
  std::atomic<std::uint32_t> type_arguments;
  /// How many are complete. Their table is a ring.
  std::atomic<std::uint32_t> collections;

  /// On the process's clock, where the timeline starts; 0 until a program or test has begun.
  std::atomic<std::uint64_t> origin_ns;
  std::atomic<std::uint32_t> tests_begun;
  std::atomic<std::uint32_t> tests_ended;
  /// Not 0 if nothing told when a part of the test was done.
  std::atomic<std::uint32_t> has_open_end;

  Signal collections_asked;
  /// The value that `collections_asked` had when the latest forced collection began.
  Signal collections_forced;

  /// Returns a ticket for `has_collected`.
  std::uint32_t ask_for_collection() {
    const std::uint32_t ticket = ++collections_asked.value;
    collections_asked.wake();
    return ticket;
  }

  [[nodiscard]] bool has_collected(std::uint32_t ticket) const { return collections_forced.value >= ticket; }
};

struct Layout {
  static constexpr std::uint32_t max_types = 1U << 20;

  Header* header = nullptr;
  shared::Table<char> letters;
  shared::Table<Module> modules;
  shared::Table<Method> methods;
  shared::Table<Place> places;
  shared::Table<Type> types;
  shared::Table<std::uint32_t> type_arguments;
  shared::Table<std::uint32_t> counter_types;  ///< By counter.
  shared::Table<Collection> collections;
  std::size_t size_bytes = 0;

  static Layout after(const shared::Layout& counting) {
    shared::TablePlacer placer{reinterpret_cast<std::uintptr_t>(counting.header) + counting.size_bytes};
    Layout layout;
    placer.take(layout.header, 1);
    placer.place(layout.letters, 1U << 27);
    placer.place(layout.modules, 1U << 18);
    placer.place(layout.methods, 1U << 21);
    placer.place(layout.places, 1U << 22);
    placer.place(layout.types, max_types);
    placer.place(layout.type_arguments, 4 * max_types);
    placer.place(layout.counter_types, counting.counters.capacity);
    placer.place(layout.collections, 1U << 15);
    layout.size_bytes = placer.size_bytes;
    return layout;
  }

  /// The runtime reserves far more address space than any table takes, so none is shrunk.
  static std::size_t size_in_bytes() { return after(shared::Layout::at(0, 0)).size_bytes; }

  /// `index` counts from 0.
  [[nodiscard]] Collection& collection(std::uint32_t index) const { return collections[index % collections.capacity]; }
};

}  // namespace heaplight::agent::managed
