#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "daemon/cli/console.h"

namespace heaplight::cli {

/// Rows whose columns line up. A column that is empty in every row takes no room.
class TextTable {
 public:
  struct Cell {
    std::string text;
    Style style = Style::plain;
  };

  /// One letter for each column: `l` aligns it left, `r` right, and `-` leaves it ragged, as suits long names.
  explicit TextTable(std::string alignments, std::size_t indent = 0);

  void add(std::vector<Cell> row);
  void print(Console& console) const;

 private:
  std::string alignments_;
  std::size_t indent_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace heaplight::cli
