#include "protocol/epochs.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::records {
namespace {

/// The index after each group's last epoch. Merging fixed pairs instead would halve the oldest
/// epochs again each time, until one of them covered most of the run.
std::vector<std::size_t> group_ends(const Epochs& epochs, std::size_t count) {
  std::vector<std::size_t> ends(epochs.size());
  std::iota(ends.begin(), ends.end(), 1);
  const auto end_ns = [&](std::size_t group) { return epochs[ends[group] - 1]->end_ns(); };
  const auto pair_ns = [&](std::size_t group) { return end_ns(group + 1) - (group > 0 ? end_ns(group - 1) : 0); };
  // An epoch that ends as the run starts is what was there before, which comparisons with the start need by itself.
  const std::size_t first = count > 1 && !epochs.empty() && end_ns(0) == 0 ? 1 : 0;
  while (ends.size() > std::max<std::size_t>(count, 1)) {
    std::size_t briefest = first;
    for (std::size_t group = first + 1; group + 1 < ends.size(); ++group) {
      if (pair_ns(group) < pair_ns(briefest)) briefest = group;
    }
    ends.erase(ends.begin() + static_cast<std::ptrdiff_t>(briefest));
  }
  return ends;
}

std::shared_ptr<const Epoch> merged(std::span<const std::shared_ptr<const Epoch>> group) {
  std::vector<std::uint32_t> sites;
  for (const auto& epoch : group) sites.insert(sites.end(), epoch->sites().begin(), epoch->sites().end());
  std::ranges::sort(sites);
  sites.erase(std::ranges::unique(sites).begin(), sites.end());

  std::map<std::uint32_t, std::vector<std::int64_t>> sums;
  for (const auto& epoch : group) {
    std::vector<std::size_t> rows;
    rows.reserve(epoch->sites().size());
    for (const std::uint32_t site : epoch->sites())
      rows.push_back(std::ranges::lower_bound(sites, site) - sites.begin());
    for (const Column& column : epoch->columns()) {
      std::vector<std::int64_t>& sum = sums.try_emplace(column.metric(), sites.size()).first->second;
      const int size = std::min(column.values_size(), epoch->sites_size());
      for (int i = 0; i < size; ++i) sum[rows[i]] += column.values(i);
    }
  }

  auto result = std::make_shared<Epoch>();
  result->set_end_ns(group.back()->end_ns());
  result->mutable_sites()->Add(sites.begin(), sites.end());
  for (const auto& [metric, values] : sums) {
    Column& column = *result->add_columns();
    column.set_metric(metric);
    column.mutable_values()->Add(values.begin(), values.end());
  }
  return result;
}

}  // namespace

std::size_t epoch_limit(std::size_t epochs, std::size_t sites) {
  constexpr std::size_t site_budget = 2'000'000;
  return std::clamp<std::size_t>(site_budget * epochs / std::max<std::size_t>(sites, 1), 32, 512);
}

void merge_epochs(Epochs& epochs, std::size_t count) {
  Epochs kept;
  std::size_t begin = 0;
  for (const std::size_t end : group_ends(epochs, count)) {
    kept.push_back(end - begin == 1 ? epochs[begin] : merged(std::span(epochs).subspan(begin, end - begin)));
    begin = end;
  }
  epochs = std::move(kept);
}

}  // namespace heaplight::records
