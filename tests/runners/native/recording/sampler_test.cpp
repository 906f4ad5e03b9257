#include "runners/counting/agent/sampler.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <vector>

namespace heaplight::agent {
namespace {

constexpr std::uint64_t bytes_per_sample = 1000;
constexpr int sampler_rounds = 100'000;

/// The estimate for each of `sizes`, which are allocated in turn. A new thread takes over every `rounds_per_thread`.
std::vector<std::int64_t> estimates_for(const std::vector<std::uint64_t>& sizes, int rounds_per_thread) {
  std::vector<std::int64_t> estimates(sizes.size());
  Sampler sampler;
  for (int round = 0; round < sampler_rounds; ++round) {
    if (round % rounds_per_thread == 0) sampler.seed(static_cast<std::uint64_t>(round) << 32);
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      if (sampler.picks(sizes[index], bytes_per_sample)) estimates[index] += weight_of(sizes[index], bytes_per_sample);
    }
  }
  return estimates;
}

TEST(Sampler, FavoursNoBlockOfARhythmNorOfAShortThread) {
  // Sizes that fill a stretch exactly, straddle one, are next to nothing, and lie on either side of always counting.
  const std::vector<std::vector<std::uint64_t>> rhythms{
      {166, 166, 166}, {300, 300}, {0, 1, 499}, {500, 7, 501, 7, 100'000}, {333, 334, 10}};
  for (const auto& sizes : rhythms) {
    for (const int rounds_per_thread : {1, sampler_rounds}) {
      const std::vector<std::int64_t> estimates = estimates_for(sizes, rounds_per_thread);
      for (std::size_t index = 0; index < sizes.size(); ++index) {
        const auto variance = static_cast<double>(sampler_rounds * (weight_of(sizes[index], bytes_per_sample) - 1));
        EXPECT_NEAR(static_cast<double>(estimates[index]), sampler_rounds, 4 * std::sqrt(variance))
            << "block " << index << " of " << testing::PrintToString(sizes);
      }
    }
  }
}

}  // namespace
}  // namespace heaplight::agent
