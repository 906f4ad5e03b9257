#include "daemon/views/method_list.h"

#include <algorithm>
#include <compare>
#include <tuple>

#include "daemon/views/selection.h"

namespace heaplight::views {
namespace {

using messages::SortColumn;
using profile::index;
using profile::StackId;

struct Method {
  profile::FunctionId function{};
  profile::Weight self;
  profile::Weight total;
  std::vector<profile::FrameValue> frames;
};

std::vector<Method> sum_by_function(const profile::Profile& profile, const profile::CallTree& tree) {
  const std::vector<StackId> enclosing = tree.enclosing_calls();
  std::vector<Method> methods(profile.functions.size());
  std::vector<std::int64_t> by_frame(profile.frames.size());
  for (std::size_t i = 1; i < enclosing.size(); ++i) {
    const auto stack = static_cast<StackId>(i);
    if (tree.total(stack).is_zero()) continue;
    Method& method = methods[index(profile.function_of(stack))];
    method.self += tree.self(stack);
    by_frame[index(profile.stacks[stack].frame)] += tree.total(stack).value;
    if (enclosing[i] == StackId::root) {
      method.total += tree.total(stack);
    } else {
      // The innermost call gets the weight, or a recursive function's line would always be where it recurses.
      by_frame[index(profile.stacks[enclosing[i]].frame)] -= tree.total(stack).value;
    }
  }
  for (std::size_t i = 0; i < methods.size(); ++i) methods[i].function = static_cast<profile::FunctionId>(i);
  for (std::size_t i = 0; i < by_frame.size(); ++i) {
    const auto frame = static_cast<profile::FrameId>(i);
    methods[index(profile.frames[frame].function)].frames.emplace_back(frame, by_frame[i]);
  }
  return methods;
}

std::int64_t number_in(SortColumn column, const Method& method) {
  switch (column) {
    case SortColumn::total:
      return method.total.value;
    case SortColumn::self_bytes:
      return method.self.bytes;
    case SortColumn::total_bytes:
      return method.total.bytes;
    case SortColumn::self_objects:
      return method.self.objects;
    case SortColumn::total_objects:
      return method.total.objects;
    case SortColumn::self:
    case SortColumn::name:
      break;
  }
  return method.self.value;
}

void sort(std::vector<Method>& methods, const profile::Profile& profile, SortColumn column, bool is_ascending) {
  std::ranges::sort(methods, [&](const Method& left, const Method& right) {
    const profile::Function& left_names = profile.functions[left.function];
    const profile::Function& right_names = profile.functions[right.function];
    const std::strong_ordering order = column == SortColumn::name
                                           ? left_names.label <=> right_names.label
                                           : number_in(column, left) <=> number_in(column, right);
    if (std::is_neq(order)) return std::is_lt(order) == is_ascending;
    return std::tie(right.total.value, left_names.name, left_names.key) <
           std::tie(left.total.value, right_names.name, right_names.key);
  });
}

}  // namespace

messages::MethodList method_list(const profile::Profile& profile, const messages::MethodsParams& params) {
  const Selection selection(profile, params.query);
  const Page page(params);
  std::vector<Method> methods = sum_by_function(profile, profile::CallTree(profile, selection.weights()));
  std::erase_if(methods, [&](const Method& method) {
    return method.total.is_zero() || (selection.has_filter() && !selection.matches(method.function));
  });
  const SortColumn column = params.sort.value_or(SortColumn::self);
  sort(methods, profile, column, params.ascending.value_or(column == SortColumn::name));

  messages::MethodList list{.metric = selection.metric().name, .row_count = std::ssize(methods)};
  for (std::size_t i = page.begin; i < std::min(page.end, methods.size()); ++i) {
    Method& method = methods[i];
    list.rows.push_back({selection.describe(method.function, profile::heaviest_line(profile, method.frames)),
                         selection.costs(method.self, method.total)});
  }
  return list;
}

}  // namespace heaplight::views
