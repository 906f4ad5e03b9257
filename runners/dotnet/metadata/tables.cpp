#include "runners/dotnet/metadata/tables.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runners/dotnet/metadata/byte_reader.h"

namespace heaplight::runners::dotnet::metadata {
namespace {

using RowCounts = std::array<std::uint32_t, table_count>;

RowCounts read_row_counts(ByteReader& reader, std::uint64_t present) {
  constexpr std::uint32_t most_rows = 0xFF'FFFF;
  RowCounts counts{};
  for (std::size_t table = 0; table < table_count; ++table) {
    if ((present >> table & 1) != 0) counts[table] = reader.u32();
    require(counts[table] <= most_rows);
  }
  return counts;
}

unsigned tag_bits(const CellType& type) { return std::bit_width(type.tables.size() - 1); }

/// A cell that points somewhere has two bytes if those can reach everything.
std::size_t cell_size(const CellType& type, std::uint32_t wide_heaps, const RowCounts& counts) {
  const auto is_long = [&](Table table) { return counts[static_cast<std::size_t>(table)] >> (16 - tag_bits(type)); };
  switch (type.kind) {
    case CellType::Kind::u16:
      return 2;
    case CellType::Kind::u32:
      return 4;
    case CellType::Kind::string:
      return (wide_heaps & 1) != 0 ? 4 : 2;
    case CellType::Kind::guid:
      return (wide_heaps & 2) != 0 ? 4 : 2;
    case CellType::Kind::blob:
      return (wide_heaps & 4) != 0 ? 4 : 2;
    case CellType::Kind::row:
      break;
  }
  return std::ranges::any_of(type.tables, is_long) ? 4 : 2;
}

const CellType& type_of(Column column) { return cell_types(column.table)[column.index]; }

}  // namespace

std::string_view stream_of(std::string_view metadata, std::string_view name) {
  require(metadata.starts_with(metadata_signature));
  ByteReader root(metadata, 12);
  root.skip(root.u32());  // The runtime's version.
  root.skip(2);
  for (std::uint32_t left = root.u16(); left > 0; --left) {
    const std::uint32_t offset = root.u32();
    const std::uint32_t size = root.u32();
    const std::string_view found = root.terminated();
    if (found == name) return slice(metadata, offset, size);
    root.skip(3 - found.size() % 4);
  }
  return {};
}

Tables::Tables(std::string metadata)
    : metadata_(std::move(metadata)),
      strings_(stream_of(metadata_, "#Strings")),
      guids_(stream_of(metadata_, "#GUID")),
      blobs_(stream_of(metadata_, "#Blob")) {
  constexpr std::uint32_t has_extra_word = 0x40;
  const std::string_view packed = stream_of(metadata_, "#~");
  ByteReader stream(packed.empty() ? stream_of(metadata_, "#-") : packed, 6);
  const std::uint32_t wide_heaps = stream.u8();
  stream.skip(1);
  const std::uint64_t present = stream.u64();
  stream.skip(8);
  const RowCounts counts = read_row_counts(stream, present);
  if ((wide_heaps & has_extra_word) != 0) stream.skip(4);

  for (std::size_t table = 0; table < table_count; ++table) {
    Layout& layout = layouts_[table];
    std::size_t cell = 0;
    for (const CellType& type : cell_types(static_cast<Table>(table))) {
      layout.row_size += cell_size(type, wide_heaps, counts);
      layout.offsets.at(++cell) = static_cast<std::uint8_t>(layout.row_size);
    }
    layout.row_count = counts[table];
    layout.bytes = stream.take(layout.row_size * layout.row_count);
  }
  // Only a debugger's edits reorder methods in this way. Their names would be wrong.
  require(rows(Table::method_ptr).empty());
}

std::uint32_t Tables::number(Column column, RowNumber row) const {
  const Layout& layout = layout_of(column.table);
  require(row >= 1 && row <= layout.row_count);
  const std::size_t start = layout.offsets[column.index];
  return ByteReader(layout.bytes, (row - 1) * layout.row_size + start).number(layout.offsets[column.index + 1] - start);
}

std::string_view Tables::string(Column column, RowNumber row) const {
  return ByteReader(strings_, number(column, row)).terminated();
}

std::string_view Tables::guid(Column column, RowNumber row) const {
  constexpr std::uint64_t size = 16;
  return slice(guids_, (number(column, row) - 1) * size, size);
}

std::string_view Tables::blob_at(std::uint32_t offset) const {
  return offset == 0 ? std::string_view() : ByteReader(blobs_, offset).counted();
}

Row Tables::target(Column column, RowNumber row) const {
  const CellType& type = type_of(column);
  const std::uint32_t value = number(column, row);
  const std::uint32_t tag = value & ((1U << tag_bits(type)) - 1);
  require(tag < type.tables.size());
  return {type.tables[tag], value >> tag_bits(type)};
}

RowNumbers Tables::list(Column column, RowNumber row) const {
  const RowNumber limit = layout_of(type_of(column).tables.front()).row_count + 1;
  const RowNumber first = number(column, row);
  const RowNumber end = row < layout_of(column.table).row_count ? number(column, row + 1) : limit;
  require(first <= end && end <= limit);
  return {first, end};
}

RowNumber Tables::list_owner(Column column, RowNumber member) const { return first_above(column, member) - 1; }

RowNumbers Tables::pointing_at(Column column, Row target) const {
  const CellType& type = type_of(column);
  const auto tag = static_cast<std::uint32_t>(std::ranges::find(type.tables, target.table) - type.tables.begin());
  const std::uint32_t value = target.number << tag_bits(type) | tag;
  const RowNumber first = first_above(column, value - 1);
  RowNumber end = first;
  while (end <= layout_of(column.table).row_count && number(column, end) == value) ++end;
  return {first, end};
}

RowNumber Tables::first_above(Column column, std::uint32_t value) const {
  const RowNumbers all = rows(column.table);
  return *std::ranges::partition_point(all, [&](RowNumber row) { return number(column, row) <= value; });
}

}  // namespace heaplight::runners::dotnet::metadata
