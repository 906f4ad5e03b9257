// Turns a series of heap profiles, each of which counts from its process's start, into the records of one run.
// It knows neither clocks nor servers.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "daemon/formats/imported_profile.h"
#include "daemon/formats/merge/definitions.h"

namespace heaplight::records {
class Header;
}  // namespace heaplight::records

namespace heaplight::workspace {

/// Makes bytes in use its default metric. Throws UserError, which calls it `name`, if it is not a heap profile.
void require_heap_profile(formats::ImportedProfile& profile, const std::string& name);

class PolledRun {
 public:
  /// The first profile adds its metrics and its sampling to `header`.
  explicit PolledRun(const records::Header& header);
  ~PolledRun();

  /// Whether the profile counts what the earlier ones did.
  [[nodiscard]] bool accepts(const formats::ImportedProfile& profile) const;

  /// Emits what the profile newly defines, an epoch and the gauges. Returns whether it is of another process than the
  /// one before, whose allocations then stay in the run while its memory is no longer in use.
  bool add(formats::ImportedProfile profile, std::uint64_t time_ns, const records::RecordHandler& handler);

 private:
  /// By metric, then by site.
  using Counters = std::vector<std::vector<std::int64_t>>;

  Counters read(formats::ImportedProfile profile, const records::RecordHandler& handler);
  [[nodiscard]] bool have_started_over(const Counters& counters) const;
  [[nodiscard]] records::Record epoch_up_to(const Counters& counters, std::uint64_t time_ns) const;
  void emit_gauges(std::uint64_t time_ns, const records::RecordHandler& handler) const;
  [[nodiscard]] bool is_flow(int metric) const;

  std::unique_ptr<records::Header> header_;
  std::vector<std::string> metric_names_;  ///< In the service's order.
  formats::MergedDefinitions definitions_;
  std::vector<std::uint32_t> size_classes_{0};  ///< By site.
  Counters last_;
};

}  // namespace heaplight::workspace
