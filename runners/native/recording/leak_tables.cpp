#include "runners/native/recording/leak_tables.h"

#include <algorithm>
#include <cstdint>

#include "protocol/run.pb.h"
#include "runners/emitting/header.h"

namespace heaplight::runners::native {
namespace {

using agent::shared::LeakScan;
using agent::shared::Lost;

/// Nothing where the outcome or another note says it already.
std::optional<Problem> why_unknown(LeakScan scan, bool is_sampled_program) {
  if (scan == LeakScan::threads_not_stopped) {
    return Problem{"Leaks are unknown, because the threads that were still running could not be stopped for the scan.",
                   "Join them before the end, or run without a debugger and where ptrace is allowed."};
  }
  if (scan == LeakScan::failed) {
    return Problem{"Leaks are unknown, because the scan for them could not finish.",
                   "It needs /proc, some memory and one more process, and no seccomp filter of the program's own."};
  }
  if (scan == LeakScan::blocks_missing && is_sampled_program) {
    return Problem{"Leaks are unknown, because a sampled program is not scanned for them.",
                   "To find them, run it without sampling."};
  }
  return std::nullopt;
}

}  // namespace

void LeakTables::add(ProcessReader& process, bool holds_peak) {
  const agent::shared::Header& header = process.memory().header();
  // An earlier instance's scan says nothing of the one that crashed.
  LeakScan scan = header.tests_begun == header.tests_ended ? header.leak_scan.load() : LeakScan::none;
  std::vector<SiteLoss> losses;
  if (scan == LeakScan::done) losses = process.read_losses();
  if (process.is_damaged()) scan = LeakScan::none;

  if (is_test_ && header.tests_begun != 0) {
    // A death test may start the test again in a child, which dies in the middle of it.
    if (main_scan_ != LeakScan::done) main_scan_ = scan;
  } else if (!is_test_ && (holds_peak || !main_scan_)) {
    main_scan_ = scan;
  }
  if (scan == LeakScan::done) {
    losses_.insert(losses_.end(), losses.begin(), losses.end());
    return;
  }
  const Lost left = process.left_in_use();
  constexpr std::int64_t most = std::int64_t{1} << 60;
  unscanned_ = {std::min(unscanned_.bytes + left.bytes, most), std::min(unscanned_.objects + left.objects, most)};
}

void LeakTables::emit(RunHost& host, Notes& notes) const {
  if (main_scan_ != LeakScan::done) {
    const auto problem = why_unknown(main_scan_.value_or(LeakScan::none), is_sampled_ && !is_test_);
    if (problem) notes.add(Notes::Level::info, *problem);
    return;
  }
  const auto emit_table = [&](std::uint32_t metric, std::int64_t Lost::* amount) {
    records::Record record;
    records::Table& table = *record.mutable_table();
    table.mutable_column()->set_metric(metric);
    table.set_error_bound(unscanned_.*amount);
    for (const auto& [site, lost] : losses_) {
      table.add_sites(site);
      table.mutable_column()->add_values(lost.*amount);
    }
    host.emit(record);
  };
  emit_table(heap_metric::leak_space, &Lost::bytes);
  emit_table(heap_metric::leak_objects, &Lost::objects);
}

}  // namespace heaplight::runners::native
