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

/// For one thread.
class Sampler {
 public:
  void seed(std::uint64_t value) { state_ = value; }

  bool picks(std::uint64_t size, std::uint64_t sample_bytes) {
    // SplitMix64.
    std::uint64_t random = state_ += 0x9E3779B97F4A7C15U;
    random = (random ^ (random >> 30)) * 0xBF58476D1CE4E5B9U;
    random = (random ^ (random >> 27)) * 0x94D049BB133111EBU;
    random ^= random >> 31;
    // 1/w is less than 2 * size / sample_bytes, which spares nearly every call the division.
    if (scale(random, sample_bytes) / 2 > size) return false;
    return scale(random, static_cast<std::uint64_t>(weight_of(size, sample_bytes))) == 0;
  }

 private:
  /// Maps all values evenly to those below `limit`.
  static std::uint64_t scale(std::uint64_t random, std::uint64_t limit) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(random) * limit >> 64);
  }

  std::uint64_t state_;
};

}  // namespace heaplight::agent
