// The order of a table's rows, and which of them a request wants.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "daemon/profile/call_tree.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// The rows that a request wants, from `begin` to just before `end`.
struct Page {
  /// Throws UserError for a negative offset or limit.
  explicit Page(const messages::PageParams& params);

  template <class Row>
  [[nodiscard]] std::span<Row> of(std::vector<Row>& rows) const {
    const std::size_t first = std::min(begin, rows.size());
    return std::span(rows).subspan(first, std::min(end, rows.size()) - first);
  }

  /// Puts the rows up to the end of the page in order, and leaves the rest in any.
  template <class Row, class IsBefore, class Projection = std::identity>
  void sort(std::vector<Row>& rows, IsBefore is_before, Projection projection = {}) const {
    const auto last = rows.begin() + static_cast<std::ptrdiff_t>(std::min(end, rows.size()));
    std::ranges::partial_sort(rows, last, is_before, projection);
  }

  std::size_t begin;
  std::size_t end;
};

/// What a row can be sorted by. Rows that are otherwise equal go by `key`.
struct SortValues {
  /// `names` is a function or a type.
  template <class Names>
  SortValues(const Names& names, const profile::Weight& self_weight, const profile::Weight& total_weight)
      : label(names.label), module(names.module), key(names.key), self(self_weight), total(total_weight) {}

  std::string_view label;
  std::string_view module;
  std::string_view key;
  const profile::Weight& self;
  const profile::Weight& total;
};

/// Unless told otherwise, text ascends and numbers descend. Numbers go by their size, whatever their sign.
class RowOrder {
 public:
  RowOrder(messages::SortColumn column, std::optional<bool> is_ascending);

  bool operator()(const SortValues& left, const SortValues& right) const;

 private:
  messages::SortColumn column_;
  bool is_ascending_;
};

}  // namespace heaplight::views
