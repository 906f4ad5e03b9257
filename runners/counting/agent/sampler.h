// Picks the allocations to record when not all are. A block of weight `w` is picked with probability 1/w
// and counted `w` times, so every estimate is unbiased and a whole number.
#pragma once

#include <algorithm>
#include <cstdint>

namespace heaplight::agent {

/// Blocks of more than half of `sample_bytes` are all recorded. A `sample_bytes` of 0 records everything.
inline std::int64_t weight_of(std::uint64_t size, std::uint64_t sample_bytes) {
  if (sample_bytes <= size) return 1;
  return static_cast<std::int64_t>(sample_bytes / std::max<std::uint64_t>(size, 1));
}

/// For one thread. Valid when zeroed.
///
/// Blocks are laid end to end, each one byte longer than it is, on stretches of just over half of `sample_bytes`. Each
/// stretch has one point, at random, and only the block that covers it can be picked. So most blocks cost a
/// subtraction, and no rhythm of the program's can fall in with the sampler's.
class Sampler {
 public:
  void seed(std::uint64_t value) {
    clear_bytes_ = further_bytes_ = 0;
    state_ = value;
  }

  /// True for most blocks, which are thereby dealt with. For the rest, call `picks`.
  bool passes_over(std::uint64_t size) {
    if (size >= clear_bytes_) return false;
    clear_bytes_ -= size + 1;
    return true;
  }

  bool picks(std::uint64_t size, std::uint64_t sample_bytes) { return !passes_over(size) && draw(size, sample_bytes); }

 private:
  [[gnu::noinline]] bool draw(std::uint64_t size, std::uint64_t sample_bytes) {
    const std::uint64_t stretch = sample_bytes / 2 + 1;
    if (size >= stretch) return true;
    // A block that straddled two stretches could cover two points.
    if (size >= clear_bytes_ + further_bytes_) {
      clear_bytes_ = random_below(stretch);
      further_bytes_ = stretch - clear_bytes_;
      if (passes_over(size)) return false;
    }
    clear_bytes_ = clear_bytes_ + further_bytes_ - (size + 1);
    further_bytes_ = 0;
    // The chance of getting here was (size + 1) / stretch, which is never less than 1/w.
    return random_below(static_cast<std::uint64_t>(weight_of(size, sample_bytes)) * (size + 1)) < stretch;
  }

  /// SplitMix64.
  std::uint64_t random_below(std::uint64_t limit) {
    std::uint64_t random = state_ += 0x9E3779B97F4A7C15U;
    random = (random ^ (random >> 30)) * 0xBF58476D1CE4E5B9U;
    random = (random ^ (random >> 27)) * 0x94D049BB133111EBU;
    random ^= random >> 31;
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(random) * limit >> 64);
  }

  /// Up to the point, or once that is behind, up to the end of the stretch.
  std::uint64_t clear_bytes_ = 0;
  /// From the point to the end of the stretch. 0 once it is behind.
  std::uint64_t further_bytes_ = 0;
  std::uint64_t state_ = 0;
};

}  // namespace heaplight::agent
