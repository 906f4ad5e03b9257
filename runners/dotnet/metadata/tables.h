// The tables and heaps of an assembly or a portable PDB. A cell is decoded when it is asked for, and every method
// throws Malformed rather than read outside the bytes.
#pragma once

#include <array>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>

#include "runners/dotnet/metadata/schema.h"

namespace heaplight::runners::dotnet::metadata {

constexpr std::string_view metadata_signature = "BSJB";

/// From 1; 0 is no row.
using RowNumber = std::uint32_t;
using RowNumbers = std::ranges::iota_view<RowNumber, RowNumber>;

struct Row {
  Table table = Table::none;
  RowNumber number = 0;

  explicit operator bool() const { return number != 0; }
};

/// Empty if there is none of that name.
std::string_view stream_of(std::string_view metadata, std::string_view name);

class Tables {
 public:
  explicit Tables(std::string metadata);
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  [[nodiscard]] RowNumbers rows(Table table) const { return {1, layout_of(table).row_count + 1}; }

  [[nodiscard]] std::uint32_t number(Column column, RowNumber row) const;
  [[nodiscard]] std::string_view string(Column column, RowNumber row) const;
  [[nodiscard]] std::string_view guid(Column column, RowNumber row) const;
  [[nodiscard]] std::string_view blob(Column column, RowNumber row) const { return blob_at(number(column, row)); }
  [[nodiscard]] std::string_view blob_at(std::uint32_t offset) const;
  [[nodiscard]] Row target(Column column, RowNumber row) const;

  /// The rows that `row` owns, where the column holds the first of each row's.
  [[nodiscard]] RowNumbers list(Column column, RowNumber row) const;
  /// The row whose `list` holds `member`.
  [[nodiscard]] RowNumber list_owner(Column column, RowNumber member) const;
  /// The rows that point at `target`, in a table that is sorted by that column.
  [[nodiscard]] RowNumbers pointing_at(Column column, Row target) const;

 private:
  struct Layout {
    std::uint32_t row_count = 0;
    std::string_view bytes;
    /// Where each cell starts in a row, and where the last one ends.
    std::array<std::uint8_t, 10> offsets{};
    std::size_t row_size = 0;
  };

  [[nodiscard]] const Layout& layout_of(Table table) const { return layouts_[static_cast<std::size_t>(table)]; }
  /// Of a sorted column. One past the last row if there is none.
  [[nodiscard]] RowNumber first_above(Column column, std::uint32_t value) const;

  std::string metadata_;
  std::string_view strings_;
  std::string_view guids_;
  std::string_view blobs_;
  std::array<Layout, table_count> layouts_;
};

}  // namespace heaplight::runners::dotnet::metadata
