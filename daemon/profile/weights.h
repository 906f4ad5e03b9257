// What a site, a stack or a function weighs, and tables of that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace heaplight::profile {

/// A metric's value, with the bytes and objects that go with it.
struct Weight {
  std::int64_t value = 0;
  std::int64_t bytes = 0;
  std::int64_t objects = 0;
  /// The sum of each stack's value without its sign, so that a gain does not hide a loss. CallTree sets it.
  std::int64_t magnitude = 0;
  std::int64_t before = 0;  ///< The baseline's value.

  Weight& operator+=(const Weight& other) {
    return *this = {value + other.value, bytes + other.bytes, objects + other.objects, magnitude + other.magnitude,
                    before + other.before};
  }
  Weight operator-(const Weight& other) const {
    return {value - other.value, bytes - other.bytes, objects - other.objects, magnitude - other.magnitude,
            before - other.before};
  }
  [[nodiscard]] bool is_zero() const { return (value | bytes | objects | magnitude | before) == 0; }
  [[nodiscard]] std::int64_t change() const { return value - before; }
};

/// A weight for each site or stack. Most fields are all zeros or repeat the value, and those take no memory, which is
/// what a view of a million stacks spends its time on.
struct Weights {
  using Column = std::vector<std::int64_t>;

  Column value;
  // Each of these may be empty.
  Column bytes;
  Column objects;
  Column magnitude;
  Column before;
  // Whether the empty column repeats the value.
  bool value_is_bytes = false;
  bool value_is_objects = false;
  bool value_is_magnitude = false;

  [[nodiscard]] std::size_t size() const { return value.size(); }

  Weight operator[](std::size_t row) const {
    const auto cell = [&](const Column& column, bool repeats_value) {
      return repeats_value ? value[row] : column.empty() ? 0 : column[row];
    };
    return {value[row], cell(bytes, value_is_bytes), cell(objects, value_is_objects),
            cell(magnitude, value_is_magnitude), cell(before, false)};
  }

  /// With `make(column)` in the place of each column that is not empty.
  template <class Make>
  [[nodiscard]] Weights transformed(Make make) const {
    const auto made = [&](const Column& column) { return column.empty() ? Column() : make(column); };
    return {made(value),  made(bytes),    made(objects),    made(magnitude),
            made(before), value_is_bytes, value_is_objects, value_is_magnitude};
  }

  /// Adds each row to the row `group_of(row)` of a new table.
  template <class GroupOf>
  [[nodiscard]] Weights summed(std::size_t groups, GroupOf group_of) const {
    return transformed([&](const Column& column) {
      Column sums(groups);
      for (std::size_t row = 0; row < column.size(); ++row) {
        if (column[row] != 0) sums[group_of(row)] += column[row];
      }
      return sums;
    });
  }
};

}  // namespace heaplight::profile
