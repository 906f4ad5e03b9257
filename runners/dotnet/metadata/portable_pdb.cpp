#include "runners/dotnet/metadata/portable_pdb.h"

#include <algorithm>
#include <tuple>

#include "runners/dotnet/metadata/byte_reader.h"

namespace heaplight::runners::dotnet::metadata {

std::vector<std::string> PortablePdb::source_files() const {
  std::vector<std::string> files;
  for (const RowNumber document : tables_.rows(Table::document)) files.push_back(source_file(document));
  return files;
}

std::optional<SourcePosition> PortablePdb::position_at(RowNumber method, std::uint32_t il_offset) const {
  const std::vector<SequencePoint> points = visible_points(method);
  if (points.empty()) return std::nullopt;
  // Hidden code, such as that of an `await`, finishes the statement before it. At the start there is none.
  const auto after = std::ranges::upper_bound(points, il_offset, {}, &SequencePoint::il_offset);
  return position(after == points.begin() ? *after : *std::prev(after));
}

std::optional<SourcePosition> PortablePdb::position_of(RowNumber method) const {
  const std::vector<SequencePoint> points = visible_points(method);
  if (points.empty()) return std::nullopt;
  // The code is in another order than the text: a loop's condition follows its body.
  return position(std::ranges::min(points, {}, [&](const SequencePoint& point) {
    return std::tuple(point.document != points.front().document, point.line, point.column);
  }));
}

std::vector<PortablePdb::SequencePoint> PortablePdb::visible_points(RowNumber method) const {
  std::vector<SequencePoint> points;
  ByteReader records(tables_.blob(column::method_sequence_points, method));
  if (records.at_end()) return points;
  records.compressed();  // The signature of its variables.
  SequencePoint point{.document = tables_.number(column::method_document, method)};
  if (point.document == 0) point.document = records.compressed();
  for (bool is_first = true; !records.at_end(); is_first = false) {
    const std::uint32_t il_step = records.compressed();
    if (il_step == 0 && !is_first) {
      point.document = records.compressed();
      continue;
    }
    point.il_offset += il_step;
    const std::uint32_t height = records.compressed();
    const std::uint32_t width = records.compressed();
    if (height == 0 && width == 0) continue;
    // The first visible point is absolute. Each other is a step from the one before.
    point.line += points.empty() ? records.compressed() : records.signed_compressed();
    point.column += points.empty() ? records.compressed() : records.signed_compressed();
    constexpr std::uint32_t line_limit = 0x2000'0000;
    constexpr std::uint32_t column_limit = 0x1'0000;
    require(point.line < line_limit && point.column < column_limit);
    points.push_back(point);
  }
  return points;
}

std::string PortablePdb::source_file(RowNumber document) const {
  constexpr std::size_t longest_path = 4096;
  ByteReader parts(tables_.blob(column::document_name, document));
  const auto separator = static_cast<char>(parts.u8());
  std::string path;
  for (bool is_first = true; !parts.at_end(); is_first = false) {
    if (!is_first && separator != '\0') path += separator;
    path += tables_.blob_at(parts.compressed());
    require(path.size() <= longest_path);
  }
  return path;
}

SourcePosition PortablePdb::position(const SequencePoint& point) const {
  return {source_file(point.document), point.line, point.column};
}

}  // namespace heaplight::runners::dotnet::metadata
