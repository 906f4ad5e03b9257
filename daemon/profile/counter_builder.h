// The part of the builder that keeps the metrics: their epochs, tables and totals.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "daemon/profile/profile.h"

namespace heaplight::records {
class Column;
class Epoch;
class Header;
}  // namespace heaplight::records

namespace heaplight::profile {

/// Each method that takes a record throws InvalidRecord.
class CounterBuilder {
 public:
  explicit CounterBuilder(Profile& profile) : profile_(profile) {}

  void declare(const records::Header& header);
  void add_epoch(const records::Epoch& epoch);
  void add_table(const records::Table& table);
  /// Once the profile has its outcome.
  void finish();

 private:
  using SiteIds = std::span<const std::uint32_t>;

  /// What it takes to keep a metric's total without reading its epochs again.
  struct Tally {
    std::vector<std::int64_t> by_site;
    std::int64_t sum = 0;
    double magnitude = 0;  ///< The sum of absolute values, which bounds every sum that a view can make.
  };

  void check_column(SiteIds sites, const records::Column& column, bool is_table);
  void count_column(SiteIds sites, const records::Column& column);

  Profile& profile_;
  std::vector<Tally> tallies_;
};

}  // namespace heaplight::profile
