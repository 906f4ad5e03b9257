#include "daemon/formats/gctrace/processes.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <ranges>
#include <utility>

namespace heaplight::formats {
namespace {

/// Viewers of logs export the newest line first.
bool is_reversed(const GcLog& log) {
  std::int64_t votes = 0;
  for (std::size_t i = 1; i < log.collections.size(); ++i) {
    const GcLine& above = log.collections[i - 1].line;
    const GcLine& below = log.collections[i].line;
    if (below.number > above.number && below.start_ns >= above.start_ns) --votes;
    if (below.number + 1 == above.number && below.start_ns <= above.start_ns) ++votes;
  }
  return votes > 0;
}

class Sorter {
 public:
  void add(const GcLog::Entry<GcLine>& entry) {
    ++line_count_;
    // Two handlers of one logger write everything twice.
    if (previous_ != nullptr && previous_->writer == entry.writer && previous_->line == entry.line) return;
    previous_ = &entry;
    const auto best = std::ranges::min_element(open_, {}, [&](const Open& open) { return distance(open, entry); });
    std::size_t index = processes_.size();
    if (best != open_.end() && distance(*best, entry) != impossible) {
      index = best->index;
      open_.erase(best);
    } else {
      processes_.push_back({.writer = entry.writer, .scavenges = std::exchange(early_, {})});
      if (open_.size() == most_open) open_.erase(open_.begin());
    }
    open_.push_back({index, line_count_});
    processes_[index].collections.push_back(&entry.line);
  }

  void add(const GcLog::Entry<ScavengerLine>& entry) {
    for (const Open& open : std::views::reverse(open_)) {
      if (processes_[open.index].writer != entry.writer) continue;
      return processes_[open.index].scavenges.push_back({&entry.line, last_line(open).end_ns()});
    }
    early_.push_back({&entry.line, 0});
  }

  std::vector<TracedProcess> take() && { return std::move(processes_); }

 private:
  /// A process that may yet write another line.
  struct Open {
    std::size_t index = 0;
    std::uint64_t last_seen = 0;
  };

  static constexpr std::size_t most_open = 64;
  static constexpr std::uint64_t impossible = std::numeric_limits<std::uint64_t>::max();

  [[nodiscard]] const GcLine& last_line(const Open& open) const { return *processes_[open.index].collections.back(); }

  /// Lines that went missing count against a process, and so does silence: the one that has ended before a restart
  /// must not win a line just because its last number fits.
  [[nodiscard]] std::uint64_t distance(const Open& open, const GcLog::Entry<GcLine>& entry) const {
    const GcLine& last = last_line(open);
    if (processes_[open.index].writer != entry.writer || entry.line.number <= last.number ||
        entry.line.start_ns < last.start_ns) {
      return impossible;
    }
    return 2 * (entry.line.number - last.number) + (line_count_ - open.last_seen);
  }

  std::vector<TracedProcess> processes_;
  std::vector<Open> open_;  ///< The one that wrote last is last.
  std::vector<TracedProcess::Scavenge> early_;
  const GcLog::Entry<GcLine>* previous_ = nullptr;
  std::uint64_t line_count_ = 0;
};

template <class Collections, class Scavenges, class Before>
std::vector<TracedProcess> sorted(const Collections& collections, const Scavenges& scavenges, Before comes_before) {
  Sorter sorter;
  auto scavenge = scavenges.begin();
  for (const auto& collection : collections) {
    while (scavenge != scavenges.end() && comes_before(scavenge->position, collection.position))
      sorter.add(*scavenge++);
    sorter.add(collection);
  }
  while (scavenge != scavenges.end()) sorter.add(*scavenge++);
  return std::move(sorter).take();
}

}  // namespace

std::vector<TracedProcess> processes_of(const GcLog& log) {
  if (!is_reversed(log)) return sorted(log.collections, log.scavenges, std::less());
  return sorted(std::views::reverse(log.collections), std::views::reverse(log.scavenges), std::greater());
}

}  // namespace heaplight::formats
