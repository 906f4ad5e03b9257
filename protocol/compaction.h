// Rewrites a stream of records so that its size follows the distinct stacks and not the run's duration.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace heaplight::records {

class Gauges;
class Record;

using RecordHandler = std::function<void(const Record&)>;
/// Calls the handler with each record of a run, in order.
using RecordSource = std::function<void(const RecordHandler&)>;

/// Watches a stream grow, and tells when compacting it is worth the work.
class Growth {
 public:
  void add(const Record& record, std::size_t size_bytes);
  [[nodiscard]] bool is_compaction_due() const;
  [[nodiscard]] std::size_t epochs_to_keep() const;

 private:
  std::size_t bytes_ = 0;
  std::size_t epochs_ = 0;
  std::size_t epoch_sites_ = 0;
  std::map<std::uint32_t, std::size_t> table_bytes_;
  std::size_t replaced_bytes_ = 0;
  std::size_t collection_bytes_ = 0;
  std::map<std::string, std::size_t> readings_;
};

/// A gauge with more readings than this is thinned.
inline constexpr std::size_t most_readings = 16'384;

/// Keeps the first and last readings, and the lowest and highest of each slice of time, so that a curve keeps its
/// shape.
Gauges thinned(const Gauges& gauges);

/// Passes `source` on with merged epochs, thinned gauges and only each metric's last table.
/// Every site keeps its totals, and every gauge its extremes.
void compact(const RecordSource& source, std::size_t epochs_to_keep, const RecordHandler& sink);

}  // namespace heaplight::records
