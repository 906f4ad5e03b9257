// Follows the number of live bytes, to notice each new peak.
//
// The counters remember their own value at the peak (see shared::Counter), so a peak costs one increment.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "runners/native/agent/shared_memory.h"

namespace heaplight::agent {

/// The whole process's. Valid when zeroed.
struct alignas(64) LiveHeap {
  std::atomic<std::int64_t> bytes;
  std::atomic<std::int64_t> peak_bytes;
  std::atomic<std::uint32_t> threads;
};

/// What one thread has not yet added to the LiveHeap. Valid when zeroed.
///
/// A thread's first changes are added one by one. Then it saves them up, so that busy threads do not
/// fight over one cache line. A thread that is alone still adds every change that makes a peak.
class LiveShare {
 public:
  static constexpr std::uint32_t exact_changes = 10'000;
  static constexpr std::int64_t slack_bytes = 32 * 1024;

  void grow(std::int64_t bytes, LiveHeap& heap, shared::Header& header) {
    unpublished_ += bytes;
    if (unpublished_ > ceiling_) publish(heap, header);
  }

  void shrink(std::int64_t bytes, LiveHeap& heap, shared::Header& header) {
    unpublished_ -= bytes;
    if (unpublished_ < floor_) publish(heap, header);
  }

  [[gnu::noinline]] void publish(LiveHeap& heap, shared::Header& header) {
    constexpr auto relaxed = std::memory_order_relaxed;
    const std::int64_t live = heap.bytes.fetch_add(unpublished_, relaxed) + unpublished_;
    unpublished_ = 0;
    std::int64_t peak = heap.peak_bytes.load(relaxed);
    if (live > peak) {
      // Two threads can race here. Either one's peak is within the stated bound.
      peak = live;
      heap.peak_bytes.store(live, relaxed);
      header.peak_generation.store(header.peak_generation.load(relaxed) + 1, relaxed);
    }
    if (changes_ < exact_changes) {
      ++changes_;
      return;
    }
    floor_ = -slack_bytes;
    ceiling_ = heap.threads.load(relaxed) == 1 ? std::min(slack_bytes, peak - live) : slack_bytes;
  }

 private:
  std::int64_t unpublished_;
  std::int64_t floor_;
  std::int64_t ceiling_;
  std::uint32_t changes_;
};

}  // namespace heaplight::agent
