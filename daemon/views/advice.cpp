#include "daemon/views/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>
#include <string_view>
#include <utility>

#include "daemon/profile/managed_names.h"
#include "daemon/views/charged_lines.h"
#include "daemon/views/figures.h"

namespace heaplight::views {
namespace {

using messages::Advice;
using messages::SummaryLine;
using profile::index;
using profile::Profile;
using profile::StackId;

// Below these, a fix would not be worth anyone's time.
constexpr std::int64_t least_objects = 100;
constexpr std::int64_t least_bytes = 16'000;
constexpr double least_percent = 10;
constexpr double dominant_percent = 50;
constexpr double largest_small_block_bytes = 64;

/// The library functions that move a full container to a larger block.
constexpr std::string_view growth_functions[] = {
    "::_M_realloc_insert",
    "::_M_realloc_append",
    "::_M_mutate",
    "::_M_rehash",
    "::__push_back_slow_path",
    "::__emplace_back_slow_path",
    "::__grow_by",
    "::__do_rehash",
    ">.AddWithResize",
    ">.Grow",
    ">.Resize",
};

bool grows_a_container(const profile::Function& function) {
  return !function.is_user && std::ranges::any_of(growth_functions, [&](std::string_view name) {
    return function.label.find(name) != std::string::npos;
  });
}

/// By stack: whether it is what a growing container allocated. Its first block comes the same way, so a line counts
/// only if its blocks are of several sizes.
std::vector<bool> growing_stacks(const Selection& selection) {
  constexpr int least_size_classes = 3;
  const Profile& profile = selection.profile();
  std::vector<bool> grows(profile.functions.size());
  std::vector<bool> ends_growth(grows.size());
  for (std::size_t i = 0; i < grows.size(); ++i) {
    const profile::Function& function = profile.functions[static_cast<profile::FunctionId>(i)];
    grows[i] = grows_a_container(function);
    // What an element's constructor allocates while it is moved is not the container's growth.
    ends_growth[i] = function.is_user || function.label.find("construct") != std::string::npos;
  }
  std::vector<bool> is_growing(profile.stacks.size());
  for (std::size_t i = 1; i < is_growing.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    const std::size_t function = index(profile.function_of(stack));
    is_growing[i] = grows[function] || (is_growing[index(profile.stacks[stack].parent)] && !ends_growth[function]);
  }
  std::vector<std::uint64_t> size_classes(profile.stacks.size());
  for (std::size_t site = 0; site < profile.sites.size(); ++site) {
    const std::size_t stack = index(selection.stack_of(site));
    if (!is_growing[stack] || selection.site_weights()[site].is_zero()) continue;
    size_classes[stack] |= std::uint64_t{1} << profile.sites[static_cast<profile::SiteId>(site)].size_class % 64;
  }
  for (std::size_t i = 0; i < is_growing.size(); ++i) {
    if (is_growing[i] && std::popcount(size_classes[i]) < least_size_classes) is_growing[i] = false;
  }
  return is_growing;
}

/// By site. Empty if the profile has no boxes.
profile::Weights box_weights(const Selection& selection) {
  const Profile& profile = selection.profile();
  std::vector<bool> is_box(profile.types.size());
  for (std::size_t i = 0; i < is_box.size(); ++i) {
    is_box[i] = profile::is_box(profile.types[static_cast<profile::TypeId>(i)]);
  }
  if (std::ranges::count(is_box, true) == 0) return {};
  return selection.site_weights().transformed([&](profile::Weights::Column column) {
    for (std::size_t site = 0; site < column.size(); ++site) {
      if (!is_box[index(profile.sites[static_cast<profile::SiteId>(site)].type)]) column[site] = 0;
    }
    return column;
  });
}

/// A merge has no collections left to tell by.
bool has_collector(const Profile& profile) {
  for (std::size_t i = 0; i < profile.types.size(); ++i) {
    if (profile::is_assembly(profile.types[static_cast<profile::TypeId>(i)].module)) return true;
  }
  return profile.knows_collections;
}

class Adviser {
 public:
  Adviser(const Profile& profile, const messages::Summary& summary)
      : profile_(profile), summary_(summary), is_collected_(has_collector(profile)) {}

  /// A leak is a fault whatever its size, so it goes before all that was given so far.
  void consider_leaks() {
    const SummaryLine* line = summary_.leak_lines ? first_of(*summary_.leak_lines) : nullptr;
    if (line == nullptr) return;
    given_.insert(given_.begin(),
                  {fmt::format("Leaked: {}", amount(bytes_text(total_of("leak_space")))),
                   fmt::format("{} of it was allocated here, and nothing points to it any more. Free it on every "
                               "path, or give it an owner that does.",
                               share_text(*line)),
                   *line});
  }

  /// A small cache is not worth a word.
  void consider_reachable_memory() {
    const SummaryLine* line = first_of(summary_.in_use_lines);
    if (line == nullptr || line->total < least_bytes) return;
    const auto leaked = std::ranges::find(*summary_.leak_lines, place_of(*line), place_of);
    const std::int64_t bytes = line->total - (leaked != summary_.leak_lines->end() ? leaked->total : 0);
    if (bytes < least_bytes || profile_.find_metric("leak_space")->error_bound != 0) return;
    given_.push_back({fmt::format("Still reachable: {} from one line", amount(bytes_text(bytes))),
                      "It was never freed, but the program still points to it. That is fine for a cache, as long as "
                      "it does not grow without bound.",
                      *line});
  }

  /// For a run that cannot tell the two above apart. A large amount goes before all that was given so far, and a small
  /// one after it.
  void consider_memory_left() {
    const profile::Metric* in_use = profile_.find_metric("inuse_space");
    // A program that was cut short, or went on after its profile was taken, may have had a use for it.
    const bool has_ended_by_itself = profile_.outcome && !profile_.is_imported && profile_.outcome->signal == 0 &&
                                     profile_.outcome->result != messages::RunResult::stopped;
    if (in_use == nullptr || in_use->kind != profile::Metric::Kind::level || !has_ended_by_itself) return;
    const SummaryLine* line = first_of(summary_.in_use_lines);
    if (line == nullptr) return;
    // A runtime with a collector always keeps a little for itself, such as cached delegates, and that is no fault.
    if (is_collected_ && line->total < least_bytes) return;
    // Its total holds the runtime's own objects, and others that no line is known for.
    const bool is_of_line = profile_.takes_censuses;
    given_.insert(
        line->total >= least_bytes ? given_.begin() : given_.end(),
        {fmt::format(
             "{}: {}", is_collected_ ? "Still in use at the end" : "Never freed",
             is_of_line ? bytes_text(line->total) + " from one line" : amount(bytes_text(total_of("inuse_space")))),
         fmt::format("{} of it was allocated here. Unless it is a cache that is meant to last, {}.",
                     is_of_line ? "All" : share_text(*line),
                     is_collected_ ? "drop the reference that keeps it alive" : "give it an owner that frees it"),
         *line});
  }

  void consider_growth(const std::vector<SummaryLine>& growing_lines) {
    const SummaryLine* line = first_of(growing_lines);
    if (line == nullptr || line->percent < least_percent || !is_worth_fixing(*line)) return;
    add(*line, fmt::format("A growing container accounts for {} of the bytes", percent_text(line->percent)),
        fmt::format("It allocated {} {} here, {} in all, moving to a larger one each time it was full. If the final "
                    "size is known, {}.",
                    amount(count_text(line->total_objects.value_or(0))), is_collected_ ? "arrays" : "blocks",
                    bytes_text(line->total), is_collected_ ? "create it with that capacity" : "reserve it first"));
  }

  /// `objects` selects the allocated objects.
  void consider_boxing(const Selection& objects) {
    const profile::Weights weights = box_weights(objects);
    const std::int64_t boxes = std::reduce(weights.value.begin(), weights.value.end());
    const double share = percent(boxes, total_of("alloc_objects"));
    if (boxes < least_objects || share < least_percent) return;
    const std::vector<SummaryLine> lines = top_lines(objects, objects.call_tree(weights));
    const SummaryLine* line = first_of(lines);
    if (line == nullptr) return;
    add(*line, fmt::format("{} of the allocations are boxed values", percent_text(share)),
        fmt::format("This line boxed {} of them: a value is copied to the heap whenever it is used as an object or "
                    "through an interface. Keep its own type, with a generic collection or method.",
                    amount(count_text(line->total))));
  }

  void consider_temporaries() {
    const SummaryLine* line = summary_.temporary_lines ? first_of(*summary_.temporary_lines) : nullptr;
    const double share = percent(total_of("temporary_objects"), total_of("alloc_objects"));
    if (line == nullptr || line->total < least_objects || share < least_percent) return;
    add(*line, fmt::format("{} of the allocations are temporary", percent_text(share)),
        fmt::format(
            "This line allocated {} blocks that were freed before the next allocation. Reuse one buffer, or pass "
            "a reference or a view instead of a copy.",
            amount(count_text(line->total))));
  }

  void consider_dominant_line(const profile::Metric& metric) {
    const SummaryLine* line = first_of(summary_.top_lines);
    if (line == nullptr || !line->source || line->percent <= dominant_percent || !is_worth_fixing(*line)) return;
    std::string text = fmt::format("It accounts for {}", amount(value_text(line->total, metric.unit)));
    if (line->average_size && metric.unit == "bytes") text += " in " + objects_text(*line->total_objects);
    const std::string label = in_sentence(summary_.totals[metric.column].label);
    add(*line, fmt::format("One line has {} of the {}", percent_text(line->percent), label),
        text + ". A change anywhere else can save less.");
  }

  void consider_small_blocks(const std::vector<SummaryLine>& lines_by_objects) {
    const SummaryLine* line = first_of(lines_by_objects);
    if (line == nullptr || line->total < 10 * least_objects || line->percent < 3 * least_percent ||
        !line->average_size || *line->average_size > largest_small_block_bytes) {
      return;
    }
    const char* const noun = is_collected_ ? "objects" : "blocks";
    add(*line,
        fmt::format("Small {} from one line are {} of the {}allocations", noun, percent_text(line->percent),
                    profile_.takes_censuses ? "traced " : ""),
        fmt::format("It allocated {} {} of {:.0f} bytes on average. {}", amount(count_text(line->total)), noun,
                    *line->average_size,
                    is_collected_
                        ? "Each is work for the garbage collector. Reuse them, or keep them as values side by "
                          "side in one array."
                        : "If they are copies of a container, move it or pass a reference. Otherwise keep "
                          "such objects side by side in one array or pool."));
  }

  std::vector<Advice> take() { return std::move(given_); }

 private:
  /// Null unless it is the user's, and has grown.
  static const SummaryLine* first_of(const std::vector<SummaryLine>& lines) {
    return !lines.empty() && lines.front().is_user && lines.front().total > 0 ? &lines.front() : nullptr;
  }

  static std::string share_text(const SummaryLine& line) {
    return line.percent >= 100 ? "All" : percent_text(line.percent);
  }

  static std::pair<std::string, std::int64_t> place_of(const SummaryLine& line) {
    return {line.key, line.source ? line.source->line : 0};
  }

  static bool is_worth_fixing(const SummaryLine& line) {
    return !line.total_bytes || *line.total_bytes >= least_bytes || line.total_objects.value_or(0) >= least_objects;
  }

  [[nodiscard]] std::int64_t total_of(std::string_view metric) const {
    const auto found = std::ranges::find(summary_.totals, metric, &messages::MetricTotal::name);
    return found != summary_.totals.end() ? found->total : 0;
  }

  [[nodiscard]] std::string amount(const std::string& text) const {
    return profile_.sample_bytes > 0 ? "an estimated " + text : text;
  }

  void add(const SummaryLine& line, std::string title, std::string text) {
    if (advised_.insert(place_of(line)).second) given_.push_back({std::move(title), std::move(text), line});
  }

  const Profile& profile_;
  const messages::Summary& summary_;
  bool is_collected_;
  std::set<std::pair<std::string, std::int64_t>> advised_;
  std::vector<Advice> given_;
};

}  // namespace

std::vector<Advice> advice(const Selection& selection, const messages::Query& query, const Profile& recorded,
                           const messages::Summary& summary) {
  const auto selection_in = [&](const char* metric) {
    messages::Query other = query;
    other.metric = metric;
    return Selection(recorded, other, selection.context());
  };
  const bool counts_allocations =
      recorded.find_metric("alloc_space") != nullptr && recorded.find_metric("alloc_objects") != nullptr;
  Adviser adviser(recorded, summary);
  if (counts_allocations && recorded.knows_sizes) {
    const Selection bytes = selection_in("alloc_space");
    adviser.consider_growth(top_lines(bytes, bytes.call_tree().only(growing_stacks(bytes))));
  }
  adviser.consider_temporaries();
  if (counts_allocations) {
    const Selection objects = selection_in("alloc_objects");
    adviser.consider_boxing(objects);
    adviser.consider_small_blocks(top_lines(objects, objects.call_tree()));
  }
  adviser.consider_dominant_line(selection.metric());
  if (selection.reaches_the_end() && summary.leak_lines) {
    adviser.consider_leaks();
    adviser.consider_reachable_memory();
  } else if (selection.reaches_the_end()) {
    adviser.consider_memory_left();
  }
  return adviser.take();
}

}  // namespace heaplight::views
