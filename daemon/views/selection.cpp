#include "daemon/views/selection.h"

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>

#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::views {
namespace {

using profile::FunctionId;
using profile::index;
using profile::Metric;
using profile::StackId;
using profile::Weight;

/// The metric in `unit` that goes with `metric`: alloc_objects goes with alloc_space, and each with itself.
const Metric* partner(const profile::Profile& profile, const Metric& metric, std::string_view unit,
                      const std::string& suffix) {
  const Metric* found = profile.find_metric(metric.name.substr(0, metric.name.rfind('_')) + suffix);
  if (found != nullptr && found->unit == unit) return found;
  return unit == "bytes" && metric.unit == unit ? &metric : nullptr;
}

}  // namespace

double percent(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : 100 * (static_cast<double>(part) / static_cast<double>(whole));
}

Selection::Selection(const profile::Profile& profile, const std::optional<messages::Query>& query)
    : profile_(profile),
      metric_(profile.metric(query ? query->metric : std::nullopt)),
      bytes_(partner(profile, metric_, "bytes", "_space")),
      objects_(partner(profile, metric_, "count", "_objects")) {
  const std::string filter = ascii_lowercase(query ? query->filter.value_or("") : "");
  if (filter.empty()) return;
  const auto holds_filter = [&](const std::string& name) {
    return ascii_lowercase(name).find(filter) != std::string::npos;
  };
  matches_.resize(profile.functions.size());
  for (std::size_t i = 1; i < matches_.size(); ++i) {
    const profile::Function& function = profile.functions[static_cast<FunctionId>(i)];
    // The label too, since that is what the user sees and copies.
    matches_[i] = holds_filter(function.label) || holds_filter(function.name);
  }
}

std::vector<Weight> Selection::weights() const {
  std::vector<Weight> weights(profile_.stacks.size());
  for (const Metric& metric : profile_.metrics) {
    if (&metric != &metric_ && &metric != bytes_ && &metric != objects_) continue;
    const std::vector<std::int64_t> values = profile_.values_by_stack(metric);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (&metric == &metric_) weights[i].value = values[i];
      if (&metric == bytes_) weights[i].bytes = values[i];
      if (&metric == objects_) weights[i].objects = values[i];
    }
  }
  return weights;
}

bool Selection::matches(FunctionId function) const { return has_filter() && matches_[index(function)]; }

std::vector<bool> Selection::stacks_that_match() const {
  std::vector<bool> marks(profile_.stacks.size());
  for (std::size_t i = 1; has_filter() && i < marks.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    marks[i] = marks[index(profile_.stacks[stack].parent)] || matches(profile_.function_of(stack));
  }
  return marks;
}

std::vector<bool> Selection::stacks_that_lead_to_a_match(const profile::CallTree& tree) const {
  std::vector<bool> marks(profile_.stacks.size());
  for (std::size_t i = marks.size() - 1; has_filter() && i > 0; --i) {
    const auto stack = static_cast<StackId>(i);
    if (marks[i] || (!tree.total(stack).is_zero() && matches(profile_.function_of(stack)))) {
      marks[index(profile_.stacks[stack].parent)] = true;
    }
  }
  return marks;
}

messages::FunctionInfo Selection::describe(FunctionId function, profile::FrameId frame) const {
  const profile::Function& names = profile_.functions[function];
  messages::FunctionInfo info{names.key, names.name, names.label, names.full_name, names.module, names.is_user};
  const profile::Frame& position = profile_.frames[frame];
  if (position.file != profile::FileId::unknown && position.line > 0) {
    info.source = {profile_.files[position.file], position.line};
  }
  return info;
}

messages::Costs Selection::costs(const Weight& self, const Weight& total) const {
  messages::Costs costs{.self = self.value, .total = total.value, .percent = percent(total.value, metric_.total)};
  if (bytes_ != nullptr) {
    costs.self_bytes = self.bytes;
    costs.total_bytes = total.bytes;
  }
  if (objects_ != nullptr) {
    costs.self_objects = self.objects;
    costs.total_objects = total.objects;
  }
  return costs;
}

bool any_member(const profile::CallNode& node, const std::vector<bool>& by_stack) {
  return std::ranges::any_of(node.members, [&](const auto& member) { return by_stack[index(member.stack)]; });
}

Page::Page(const messages::PageParams& params)
    : begin(params.offset.value_or(0)), end(begin + params.limit.value_or(std::numeric_limits<std::int64_t>::max())) {
  if (params.offset.value_or(0) < 0 || params.limit.value_or(0) < 0) {
    throw UserError("The offset or the limit is negative.", "Use 0 or more.");
  }
}

}  // namespace heaplight::views
