// The source files and sequence points of a portable PDB. Every method may throw Malformed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runners/dotnet/metadata/assembly.h"
#include "runners/dotnet/metadata/tables.h"

namespace heaplight::runners::dotnet::metadata {

class PortablePdb {
 public:
  explicit PortablePdb(std::string bytes) : tables_(std::move(bytes)) {}

  [[nodiscard]] std::vector<std::string> source_files() const;
  [[nodiscard]] std::optional<SourcePosition> position_at(RowNumber method, std::uint32_t il_offset) const;
  [[nodiscard]] std::optional<SourcePosition> position_of(RowNumber method) const;

 private:
  struct SequencePoint {
    std::uint64_t il_offset = 0;
    RowNumber document = 0;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
  };

  /// In the order of their offsets.
  [[nodiscard]] std::vector<SequencePoint> visible_points(RowNumber method) const;
  [[nodiscard]] std::string source_file(RowNumber document) const;
  [[nodiscard]] SourcePosition position(const SequencePoint& point) const;

  Tables tables_;
};

}  // namespace heaplight::runners::dotnet::metadata
