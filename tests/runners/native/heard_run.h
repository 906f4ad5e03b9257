// A host that keeps the gist of a run's records.
#pragma once

#include <cstdint>
#include <map>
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
    for (const records::Function& function : record.functions().functions()) {
      if (!function.is_system()) users_files[function.file()] = function.name();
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
  /// Those of the functions that count as the user's, each with one of them.
  std::map<std::string, std::string> users_files;
  std::optional<records::Outcome> outcome;  ///< Only if it is the last record.
};

}  // namespace heaplight::test
