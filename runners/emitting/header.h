// The first record of a run.
#pragma once

#include <cstdint>

#include "runners/process/child.h"
#include "runners/runner.h"

namespace heaplight::records {
class Header;
}

namespace heaplight::runners {

/// The indexes of what `declare_heap_metrics` declares.
namespace heap_metric {
inline constexpr std::uint32_t alloc_space = 0, alloc_objects = 1, inuse_space = 2, inuse_objects = 3;
inline constexpr std::uint32_t peak_space = 4, temporary_objects = 5, leak_space = 6, leak_objects = 7;
}  // namespace heap_metric

/// Under a garbage collector, nobody knows when an object died, so there is no peak and nothing is temporary.
enum class HeapMetrics : std::uint8_t { allocated_and_in_use, all };

/// In place of any metrics that the header had.
void declare_heap_metrics(records::Header& header, HeapMetrics known);

/// `sample_bytes` is a request's, where both 0 and 1 mean every allocation.
void declare_sampling(records::Header& header, std::uint64_t sample_bytes);

/// Makes it the header of the request's test, with its name as the title.
void declare_test(records::Header& header, const TestRequest& request);

/// Adds the command and the time.
void emit_header(records::Header header, const Command& command, RunHost& host);

}  // namespace heaplight::runners
