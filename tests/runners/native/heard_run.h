// A host that keeps the gist of a run's records.
#pragma once

#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <string>

#include "protocol/run.pb.h"
#include "tests/runners/listening_host.h"

namespace heaplight::test {

struct HeardRun : ListeningHost {
  void emit(const records::Record& record) override {
    if (record.has_header()) header = record.header();
    if (record.has_note()) notes += record.note().cause() + '\n';
    for (const records::Column& column : record.epoch().columns()) {
      const std::string& metric = header.metrics(static_cast<int>(column.metric())).name();
      for (const std::int64_t value : column.values()) totals[metric] += value;
    }
    if (record.has_table()) {
      const records::Column& column = record.table().column();
      totals[header.metrics(static_cast<int>(column.metric())).name()] =
          std::accumulate(column.values().begin(), column.values().end(), std::int64_t{0});
    }
    for (const records::Function& function : record.functions().functions()) {
      if (!function.is_system()) users_functions[function.file()] += function.name() + ';';
    }
    outcome = record.has_outcome() ? std::optional(record.outcome()) : std::nullopt;
  }

  [[nodiscard]] records::Outcome::Result result() const { return outcome.value().result(); }
  [[nodiscard]] std::int64_t total(const std::string& metric) const {
    return totals.contains(metric) ? totals.at(metric) : 0;
  }

  records::Header header;
  std::string notes;
  std::map<std::string, std::int64_t> totals;
  /// The names of those that count as the user's, by file.
  std::map<std::string, std::string> users_functions;
  std::optional<records::Outcome> outcome;  ///< Only if it is the last record.
};

}  // namespace heaplight::test
