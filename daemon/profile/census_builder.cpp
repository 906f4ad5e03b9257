#include "daemon/profile/census_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "daemon/profile/record_checks.h"
#include "protocol/run.pb.h"

namespace heaplight::profile {
namespace {

template <class Cell>
void fill_census_column(google::protobuf::RepeatedField<Cell>& column, int rows) {
  if (!column.empty() && column.size() != rows) reject("has a census whose types lack their figures");
  while (column.size() < rows) column.Add(Cell());
}

}  // namespace

void add_census(Profile& profile, const records::Census& record, std::span<const TypeId> types) {
  auto census = std::make_shared<records::Census>(record);
  fill_census_column(*census->mutable_threads(), record.types_size());
  fill_census_column(*census->mutable_is_traced(), record.types_size());
  for (auto* column : {census->mutable_counts(), census->mutable_bytes(), census->mutable_accumulated_counts(),
                       census->mutable_accumulated_bytes()}) {
    fill_census_column(*column, record.types_size());
    // Views add a column up, and subtract that of another census.
    double magnitude = 0;
    for (const std::int64_t value : *column) magnitude += std::abs(static_cast<double>(value));
    if (magnitude > 0x1p61) reject("has a census with figures that are too large to add up");
  }
  for (const std::uint32_t thread : census->threads()) check_defined(thread, profile.threads.size(), "thread");
  for (std::uint32_t& type : *census->mutable_types()) {
    check_defined(type, types.size(), "type");
    type = static_cast<std::uint32_t>(types[type]);
  }
  if (!profile.censuses.empty()) census->set_time_ns(std::max(record.time_ns(), profile.censuses.back()->time_ns()));
  profile.censuses.push_back(std::move(census));
}

messages::Note drop_old_census(Profile& profile) {
  auto oldest = profile.censuses.begin() + 1;
  // A reset tells when the accumulators of those after it started.
  if (oldest[0]->control() == "reset" && oldest[1]->control() != "reset") ++oldest;
  profile.censuses.erase(oldest);
  return {messages::NoteLevel::info,
          fmt::format("Only the first snapshot and the latest are listed, {} in all, and they are numbered afresh.",
                      most_censuses),
          "Tell them apart by their times."};
}

}  // namespace heaplight::profile
