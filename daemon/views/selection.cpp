#include "daemon/views/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>

#include "daemon/profile/moment.h"
#include "daemon/views/function_lookup.h"
#include "daemon/views/query_scope.h"
#include "daemon/views/stack_cache.h"
#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::views {
namespace {

using profile::FunctionId;
using profile::index;
using profile::Metric;
using profile::StackId;
using profile::Weight;
using profile::Weights;

/// The metric in `unit` that goes with `metric`: alloc_objects goes with alloc_space, and each with itself.
const Metric* partner(const profile::Profile& profile, const Metric& metric, std::string_view unit,
                      const std::string& suffix) {
  // With no prefix, these are the `space` and `objects` of pprof's older heap profiles.
  const bool is_paired = metric.name.ends_with("space") || metric.name.ends_with("objects");
  const Metric* found =
      is_paired ? profile.find_metric(metric.name.substr(0, metric.name.rfind('_') + 1) + suffix) : nullptr;
  if (found != nullptr && found->unit == unit) return found;
  return unit == "bytes" && metric.unit == unit ? &metric : nullptr;
}

/// By stack: whether it holds the function. One that stands in for others is held where any of those is.
std::vector<bool> stacks_within(const profile::Profile& profile, const std::string& name) {
  const FunctionId wanted = find_function(profile, name);
  std::vector<bool> is_wanted(profile.functions.size());
  for (std::size_t i = 0; i < is_wanted.size(); ++i) {
    const profile::Function& function = profile.functions[static_cast<FunctionId>(i)];
    is_wanted[i] = i == index(wanted) || (wanted == FunctionId::external_code && !function.is_user) ||
                   (wanted == FunctionId::native_code && function.is_native);
  }
  std::vector<bool> marks(profile.stacks.size());
  for (std::size_t i = 1; i < marks.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    if (marks[index(profile.stacks[stack].parent)] || is_wanted[index(profile.function_of(stack))]) marks[i] = true;
  }
  return marks;
}

const Metric* counterpart(const Metric& metric, const profile::Profile& baseline) {
  const Metric* found = baseline.find_metric(metric.name);
  return found != nullptr && found->unit == metric.unit ? found : nullptr;
}

/// Null if there is no baseline, or it cannot answer what is asked.
const Metric* metric_to_compare(const profile::Profile& recorded, const messages::Query& query,
                                const profile::Profile* baseline, Compared compared) {
  if (baseline == nullptr || compared == Compared::nothing) return nullptr;
  const bool needs_lines = compared == Compared::lines && recorded.has_lines && baseline->has_frames();
  const bool needs_types = compared == Compared::types || query.type;
  if ((needs_lines && !baseline->has_lines) || (needs_types && !baseline->knows_types)) return nullptr;
  return counterpart(recorded.metric(query.metric), *baseline);
}

std::optional<profile::LineHashes> hashes_on_disk(const Context& context, const std::string& file) {
  const std::shared_ptr<const SourceText> source = context.source_text(file);
  if (source->problem || source->lines.empty()) return std::nullopt;
  std::string text;
  for (const std::string& line : source->lines) (text += line) += '\n';
  return profile::hash_lines(text);
}

}  // namespace

double percent(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : 100 * (static_cast<double>(part) / static_cast<double>(whole));
}

std::optional<double> change_percent(std::int64_t value, std::int64_t before) {
  return before == 0 ? std::nullopt : std::optional(percent(value - before, std::abs(before)));
}

Selection::Selection(const profile::Profile& recorded, const std::optional<messages::Query>& query,
                     const Context& context, Presentation presentation)
    : context_(context),
      baseline_metric_(metric_to_compare(recorded, query.value_or(messages::Query()), context.baseline.get(),
                                         presentation.compared)),
      own_sites_(recorded.sites.size()),
      shown_(compares() ? context.stack_cache->joined_profile(recorded, *context.baseline,
                                                              std::bind_front(hashes_on_disk, std::cref(context)))
                        : recorded),
      metric_(shown_.metric(query ? query->metric : std::nullopt)),
      bytes_(partner(shown_, metric_, "bytes", "space")),
      objects_(partner(shown_, metric_, "count", "objects")) {
  const messages::Query asked = query.value_or(messages::Query());
  context.throw_if_cancelled();
  stacks_ = context.stack_cache->shown_stacks(
      shown_,
      {.external_code = asked.just_my_code.value_or(false) ? presentation.external_code : profile::ExternalCode::shown,
       .hides_native_code = !asked.show_native_code.value_or(true),
       .folds_recursion = presentation.folds_recursion});
  epochs_ = find_epochs(recorded, asked.from_ms, asked.to_ms);
  // What came before the range is in the baseline, so it has to be in the run too.
  if (asked.baseline == profile::range_start && presentation.compared != Compared::nothing) epochs_.begin = 0;
  select_sites(shown_, asked);
  shown_.stacks = stacks_->stacks;
  weigh_stacks(asked);

  filter_ = ascii_lowercase(asked.filter.value_or(""));
  matches_.resize(shown_.functions.size());
  for (std::size_t i = 1; has_filter() && i < matches_.size(); ++i) {
    const profile::Function& function = shown_.functions[static_cast<FunctionId>(i)];
    // The label too, since that is what the user sees and copies.
    matches_[i] = matches(function.label) || matches(function.name);
  }
}

void Selection::select_sites(const profile::Profile& recorded, const messages::Query& query) {
  require_thread(recorded, query.thread);
  if (!query.thread && !query.type && !query.within) return;
  const profile::TypeId type = query.type ? find_type(recorded, *query.type) : profile::TypeId::unknown;
  const std::vector<bool> is_within =
      query.within ? stacks_within(recorded, *query.within) : std::vector(recorded.stacks.size(), true);
  is_selected_.resize(recorded.sites.size());
  for (std::size_t i = 0; i < is_selected_.size(); ++i) {
    const profile::Site& site = recorded.sites[static_cast<profile::SiteId>(i)];
    is_selected_[i] = is_within[index(site.stack)] && (!query.type || site.type == type) &&
                      (!query.thread || i >= own_sites_ || std::cmp_equal(index(site.thread), *query.thread));
  }
}

const Weights& Selection::weigh_sites() const {
  Weights weights{
      .value = site_values(metric_), .value_is_bytes = bytes_ == &metric_, .value_is_objects = objects_ == &metric_};
  if (bytes_ != nullptr && bytes_ != &metric_) weights.bytes = site_values(*bytes_);
  if (objects_ != nullptr && objects_ != &metric_) weights.objects = site_values(*objects_);
  if (compares()) {
    const std::vector<std::int64_t> before = baseline_values(*baseline_metric_);
    weights.before.reserve(weights.size());
    weights.before.resize(own_sites_);
    weights.before.insert(weights.before.end(), before.begin(), before.end());
  }
  return site_weights_.emplace(std::move(weights));
}

std::shared_ptr<const Weights> Selection::running_sums_of(const Weights& by_site) const {
  context_.throw_if_cancelled();
  return profile::running_sums(
      by_site.summed(shown_.stacks.size(), [&](std::size_t site) { return index(stack_of(site)); }));
}

void Selection::weigh_stacks(const messages::Query& query) {
  // Of the query, only what selects sites: the rest has gone into the stacks, the metrics and the epochs.
  std::string question = fmt::format("{}-{} {}", epochs_.begin, epochs_.end, query.thread.value_or(0));
  for (const Metric* metric : {&metric_, bytes_, objects_, baseline_metric_}) {
    question += metric != nullptr ? fmt::format(" {}", metric->column) : " -";
  }
  for (const std::optional<std::string>& name : {query.type, query.within}) {
    question += name ? fmt::format(" {}:{}", name->size(), *name) : " -";
  }
  std::vector<const profile::Profile*> runs{&shown_};
  if (compares()) runs.push_back(context_.baseline.get());
  const auto weighing = context_.stack_cache->weighing(*stacks_, runs, std::move(question), [&] {
    Weighing made{running_sums_of(site_weights())};
    for (const std::int64_t value : site_weights().value) made.whole += std::abs(value);
    return made;
  });
  running_sums_ = weighing->running_sums;
  whole_ = weighing->whole;
}

std::vector<std::int64_t> Selection::baseline_values(const Metric& old_metric) const {
  const profile::Profile& baseline = *context_.baseline;
  std::vector<std::int64_t> values = baseline.values_by_site(old_metric, {0, baseline.epochs.size()});
  for (std::size_t i = own_sites_; i < is_selected_.size(); ++i) values[i - own_sites_] *= is_selected_[i] ? 1 : 0;
  return values;
}

std::optional<std::int64_t> Selection::baseline_total(const Metric& metric) const {
  const Metric* old_metric = compares() ? counterpart(metric, *context_.baseline) : nullptr;
  if (old_metric == nullptr) return std::nullopt;
  if (is_selected_.empty()) return old_metric->total;
  const std::vector<std::int64_t> values = baseline_values(*old_metric);
  return std::accumulate(values.begin(), values.end(), std::int64_t{0});
}

std::vector<std::int64_t> Selection::site_values(const Metric& metric) const {
  context_.throw_if_cancelled();
  std::vector<std::int64_t> values = shown_.values_by_site(metric, epochs_);
  for (std::size_t i = 0; i < is_selected_.size(); ++i) values[i] *= is_selected_[i] ? 1 : 0;
  return values;
}

std::int64_t Selection::total(const Metric& metric) const {
  if (is_selected_.empty() && epochs_.begin == 0 && reaches_the_end()) return metric.total;
  const std::vector<std::int64_t> values = site_values(metric);
  return std::accumulate(values.begin(), values.end(), std::int64_t{0});
}

profile::CallTree Selection::call_tree(const Weights& by_site) const {
  return {shown_, *stacks_, running_sums_of(by_site)};
}

profile::CallTree Selection::matching_call_tree() const {
  return has_filter() ? call_tree().only(stacks_that_match()) : call_tree();
}

bool Selection::matches(const std::string& name) const {
  return has_filter() && ascii_lowercase(name).find(filter_) != std::string::npos;
}

std::vector<bool> Selection::stacks_that_match() const {
  std::vector<bool> marks(shown_.stacks.size());
  for (std::size_t i = 1; has_filter() && i < marks.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    if (!matches(shown_.function_of(stack))) continue;
    const auto first = marks.begin() + static_cast<std::ptrdiff_t>(i);
    std::fill_n(first, index(stacks_->last_below(stack)) + 1 - i, true);
    i = index(stacks_->last_below(stack));
  }
  return marks;
}

std::vector<bool> Selection::stacks_that_lead_to_a_match(const profile::CallTree& tree) const {
  std::vector<bool> marks(shown_.stacks.size());
  for (std::size_t i = 1; has_filter() && i < marks.size(); ++i) {
    auto stack = static_cast<StackId>(i);
    if (!matches(shown_.function_of(stack)) || tree.total(stack).is_zero()) continue;
    // The root is its own parent.
    while (!marks[index(stack = shown_.stacks[stack].parent)]) marks[index(stack)] = true;
  }
  return marks;
}

messages::FunctionInfo Selection::describe(FunctionId function, profile::FrameId frame) const {
  const profile::Function& names = shown_.functions[function];
  messages::FunctionInfo info{names.key, names.name, names.label, names.full_name, names.module, names.is_user};
  const profile::Frame& position = shown_.frames[frame];
  if (position.file != profile::FileId::unknown && position.line > 0) {
    info.source = {shown_.files[position.file], position.line};
  }
  return info;
}

messages::Costs Selection::costs(const Weight& self, const Weight& total) const {
  messages::Costs costs{.self = self.value, .total = total.value, .percent = percent(total.value, whole_)};
  if (bytes_ != nullptr) {
    costs.self_bytes = self.bytes;
    costs.total_bytes = total.bytes;
  }
  if (objects_ != nullptr) {
    costs.self_objects = self.objects;
    costs.total_objects = total.objects;
  }
  if (bytes_ != nullptr && objects_ != nullptr && total.objects != 0) {
    costs.average_size = static_cast<double>(total.bytes) / static_cast<double>(total.objects);
  }
  if (compares()) {
    costs.self_change = self.change();
    costs.total_change = total.change();
    costs.change_percent = change_percent(total.value, total.before);
  }
  return costs;
}

bool any_member(const profile::CallNode& node, const std::vector<bool>& by_stack) {
  return std::ranges::any_of(node.members, [&](const auto& member) { return by_stack[index(member.stack)]; });
}

}  // namespace heaplight::views
