#include "daemon/views/blocks.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <utility>

#include "daemon/views/classes.h"
#include "daemon/views/query_scope.h"
#include "daemon/views/rows.h"
#include "daemon/views/selection.h"
#include "protocol/error.h"

namespace heaplight::views {
namespace {

using messages::TypeRow;
using profile::index;
using profile::SiteId;
using profile::StackId;
using profile::Weight;

constexpr std::array<std::pair<const char*, std::optional<std::int64_t> TypeRow::*>, 6> metric_fields{{
    {"alloc_space", &TypeRow::alloc_space},
    {"alloc_objects", &TypeRow::alloc_objects},
    {"inuse_space", &TypeRow::inuse_space},
    {"inuse_objects", &TypeRow::inuse_objects},
    {"peak_space", &TypeRow::peak_space},
    {"temporary_objects", &TypeRow::temporary_objects},
}};

struct TypeSum {
  profile::TypeId type{};
  Weight weight;
  std::array<std::int64_t, metric_fields.size()> values{};
};

std::vector<TypeSum> sum_by_type(const Selection& selection) {
  const profile::Profile& profile = selection.profile();
  std::vector<TypeSum> sums(profile.types.size());
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i].type = static_cast<profile::TypeId>(i);
  const auto sum_of = [&](std::size_t site) -> TypeSum& {
    return sums[index(profile.sites[static_cast<SiteId>(site)].type)];
  };
  for (std::size_t site = 0; site < profile.sites.size(); ++site) sum_of(site).weight += selection.site_weights()[site];
  for (std::size_t field = 0; field < metric_fields.size(); ++field) {
    const profile::Metric* metric = profile.find_metric(metric_fields[field].first);
    if (metric == nullptr) continue;
    const std::vector<std::int64_t> values = selection.site_values(*metric);
    for (std::size_t site = 0; site < values.size(); ++site) sum_of(site).values[field] += values[site];
  }
  return sums;
}

/// By stack: whether it starts with `params.path`, passes `params.line`, and matches the filter.
std::vector<bool> stacks_asked_for(const Selection& selection, const messages::SizesParams& params) {
  const profile::Profile& profile = selection.profile();
  const std::vector<std::string> path = params.path.value_or(std::vector<std::string>());
  constexpr std::size_t off_path = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t> followed(profile.stacks.size());
  std::vector<bool> passes_line(profile.stacks.size(), !params.line);
  std::vector<bool> marks = selection.stacks_that_match();
  for (std::size_t i = 1; i < marks.size(); ++i) {
    const profile::Stack& stack = profile.stacks[static_cast<StackId>(i)];
    const profile::Frame& frame = profile.frames[stack.frame];
    followed[i] = followed[index(stack.parent)];
    if (followed[i] < path.size())
      followed[i] = path[followed[i]] == profile.functions[frame.function].key ? followed[i] + 1 : off_path;
    passes_line[i] = passes_line[index(stack.parent)] ||
                     (std::cmp_equal(frame.line, params.line->line) && profile.files[frame.file] == params.line->file);
    marks[i] = followed[i] == path.size() && passes_line[i] && (marks[i] || !selection.has_filter());
  }
  return marks;
}

std::int64_t largest_in(std::uint32_t size_class) {
  return size_class < 63 ? std::int64_t{1} << size_class : std::numeric_limits<std::int64_t>::max() - 1;
}

}  // namespace

messages::TypeList type_list(const profile::Profile& recorded, const messages::MethodsParams& params,
                             const Context& context) {
  require_types(recorded);
  const Selection selection(recorded, params.query, context, {.compared = Compared::types});
  const profile::Profile& profile = selection.profile();
  std::vector<TypeSum> sums = sum_by_type(selection);
  std::erase_if(sums, [&](const TypeSum& sum) {
    const profile::Type& type = profile.types[sum.type];
    // The peak ignores a time range, so by itself it does not show that a type belongs to one.
    const bool is_unused = sum.weight.is_zero() && sum.values[0] == 0 && sum.values[1] == 0;
    return is_unused || (selection.has_filter() && !selection.matches(type.name) && !selection.matches(type.label));
  });
  std::ranges::sort(sums, RowOrder(params.sort.value_or(messages::SortColumn::self), params.ascending),
                    [&](const TypeSum& sum) { return SortValues(profile.types[sum.type], sum.weight, sum.weight); });

  messages::TypeList list{.metric = selection.metric().name, .row_count = std::ssize(sums)};
  const std::vector<bool> is_traced = traced_types(recorded);
  for (const TypeSum& sum : Page(params).of(sums)) {
    const profile::Type& type = profile.types[sum.type];
    TypeRow row{selection.costs(sum.weight, sum.weight), type.key, type.name, type.label, type.kind, type.module};
    for (std::size_t field = 0; field < metric_fields.size(); ++field) {
      if (profile.find_metric(metric_fields[field].first) != nullptr)
        row.*metric_fields[field].second = sum.values[field];
    }
    if (row.alloc_objects == 0 && index(sum.type) < is_traced.size() && !is_traced[index(sum.type)]) {
      row.alloc_objects = row.alloc_space = std::nullopt;
    }
    list.rows.push_back(std::move(row));
  }
  return list;
}

messages::Sizes sizes(const profile::Profile& profile, const messages::SizesParams& params, const Context& context) {
  if (!profile.knows_sizes) {
    throw UserError("This profile does not record the sizes of blocks.",
                    "Profile with `heaplight test` or `heaplight run` to get them.");
  }
  messages::Query query = params.query.value_or(messages::Query());
  // A histogram needs both bytes and objects, which the peak and the temporaries do not have.
  if (!profile.metric(query.metric).name.starts_with("inuse_") && profile.find_metric("alloc_space") != nullptr)
    query.metric = "alloc_space";
  const Selection selection(profile, query, context, {.compared = Compared::nothing});
  const std::vector<bool> is_asked_for = stacks_asked_for(selection, params);
  std::map<std::uint32_t, Weight> by_class;
  Weight all;
  for (std::size_t site = 0; site < profile.sites.size(); ++site) {
    const Weight weight = selection.site_weights()[site];
    if (weight.is_zero() || !is_asked_for[index(selection.stack_of(site))]) continue;
    by_class[profile.sites[static_cast<SiteId>(site)].size_class] += weight;
    all += weight;
  }

  messages::Sizes histogram;
  if (by_class.empty()) return histogram;
  for (std::uint32_t size_class = by_class.begin()->first; size_class <= by_class.rbegin()->first; ++size_class) {
    const Weight& weight = by_class[size_class];
    histogram.rows.push_back({size_class == 0 ? 0 : largest_in(size_class - 1) + 1, largest_in(size_class),
                              weight.objects, weight.bytes, percent(weight.objects, all.objects)});
  }
  return histogram;
}

}  // namespace heaplight::views
