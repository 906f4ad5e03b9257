#include "daemon/views/method_list.h"

#include <algorithm>
#include <utility>

#include "daemon/views/rows.h"
#include "daemon/views/run_info.h"
#include "daemon/views/selection.h"
#include "daemon/views/sums.h"

namespace heaplight::views {
namespace {

RowOrder order_of(const messages::MethodsParams& params) {
  return {params.sort.value_or(messages::SortColumn::self), params.ascending};
}

}  // namespace

messages::MethodList method_list(const profile::Profile& recorded, const messages::MethodsParams& params,
                                 const Context& context) {
  const Selection selection(recorded, params.query, context, as_list);
  const profile::Profile& profile = selection.profile();
  const Page page(params);
  std::vector<FunctionSum> methods = sum_by_function(profile, selection.call_tree());
  context.throw_if_cancelled();
  std::erase_if(methods, [&](const FunctionSum& method) {
    return method.total.is_zero() || (selection.has_filter() && !selection.matches(method.function));
  });
  page.sort(methods, order_of(params), [&](const FunctionSum& method) {
    return SortValues(profile.functions[method.function], method.self, method.total);
  });

  messages::MethodList list{.metric = selection.metric().name, .row_count = std::ssize(methods)};
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < std::min(page.end, methods.size()); ++i) {
    const FunctionSum& method = methods[i];
    sum += method.self.value;
    if (i < page.begin) continue;
    list.rows.push_back({selection.describe(method.function, method.frame), selection.costs(method.self, method.total),
                         percent(method.self.value, selection.whole()), percent(sum, selection.whole())});
  }
  return list;
}

messages::LineList line_list(const profile::Profile& recorded, const messages::MethodsParams& params,
                             const Context& context) {
  require_lines(recorded);
  const Selection selection(recorded, params.query, context, as_list_of(Compared::lines));
  const profile::Profile& profile = selection.profile();
  std::vector<FrameSum> lines = sum_by_frames(profile, selection.call_tree(), FrameGrouping::line);
  context.throw_if_cancelled();
  std::erase_if(lines, [&](const FrameSum& line) {
    const profile::Frame& frame = profile.frames[line.frame];
    const std::string& file = profile.files[frame.file];
    return selection.has_filter() && !selection.matches(frame.function) &&
           !selection.matches(file.substr(file.rfind('/') + 1));
  });
  const Page page(params);
  const auto values_of = [&](const FrameSum& line) {
    return SortValues(profile.functions[profile.frames[line.frame].function], line.self, line.total);
  };
  const auto place_of = [&](const FrameSum& line) { return std::pair(profile.frames[line.frame].line, line.frame); };
  page.sort(lines, [&, order = order_of(params)](const FrameSum& left, const FrameSum& right) {
    // The number decides between the lines of one function that are otherwise equal.
    return order(values_of(left), values_of(right)) ||
           (!order(values_of(right), values_of(left)) && place_of(left) < place_of(right));
  });

  messages::LineList list{.metric = selection.metric().name, .row_count = std::ssize(lines)};
  for (const FrameSum& line : page.of(lines)) {
    context.throw_if_cancelled();
    const messages::FunctionInfo function = selection.describe(profile.frames[line.frame].function, line.frame);
    list.rows.push_back({function, selection.costs(line.self, line.total), context.code_at(function.source)});
  }
  return list;
}

}  // namespace heaplight::views
