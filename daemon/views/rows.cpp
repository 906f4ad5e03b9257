#include "daemon/views/rows.h"

#include <compare>
#include <cstdlib>
#include <limits>
#include <tuple>

#include "protocol/error.h"

namespace heaplight::views {
namespace {

using messages::SortColumn;

double average_size(const profile::Weight& weight) {
  return weight.objects == 0 ? 0 : static_cast<double>(weight.bytes) / static_cast<double>(weight.objects);
}

std::partial_ordering compare(SortColumn column, const SortValues& left, const SortValues& right) {
  const auto by_size = [](std::int64_t one, std::int64_t other) { return std::abs(one) <=> std::abs(other); };
  switch (column) {
    case SortColumn::name:
      return left.label <=> right.label;
    case SortColumn::module:
      return left.module <=> right.module;
    case SortColumn::total:
      return by_size(left.total.value, right.total.value);
    case SortColumn::self_bytes:
      return by_size(left.self.bytes, right.self.bytes);
    case SortColumn::total_bytes:
      return by_size(left.total.bytes, right.total.bytes);
    case SortColumn::self_objects:
      return by_size(left.self.objects, right.self.objects);
    case SortColumn::total_objects:
      return by_size(left.total.objects, right.total.objects);
    case SortColumn::average_size:
      return average_size(left.total) <=> average_size(right.total);
    case SortColumn::self_change:
      return by_size(left.self.change(), right.self.change());
    case SortColumn::total_change:
      return by_size(left.total.change(), right.total.change());
    case SortColumn::self:
      break;
  }
  return by_size(left.self.value, right.self.value);
}

}  // namespace

Page::Page(const messages::PageParams& params)
    : begin(params.offset.value_or(0)), end(begin + params.limit.value_or(std::numeric_limits<std::int64_t>::max())) {
  if (params.offset.value_or(0) < 0 || params.limit.value_or(0) < 0) {
    throw UserError("The offset or the limit is negative.", "Use 0 or more.");
  }
}

RowOrder::RowOrder(SortColumn column, std::optional<bool> is_ascending)
    : column_(column),
      is_ascending_(is_ascending.value_or(column == SortColumn::name || column == SortColumn::module)) {}

bool RowOrder::operator()(const SortValues& left, const SortValues& right) const {
  if (const auto order = compare(column_, left, right); std::is_neq(order)) return std::is_lt(order) == is_ascending_;
  return std::tuple(std::abs(right.total.value), left.label, left.key) <
         std::tuple(std::abs(left.total.value), right.label, right.key);
}

}  // namespace heaplight::views
