#include "daemon/cli/text_table.h"

#include <algorithm>
#include <utility>

#include "protocol/text.h"

namespace heaplight::cli {

TextTable::TextTable(std::string alignments, std::size_t indent)
    : alignments_(std::move(alignments)), indent_(indent), widths_(alignments_.size()) {}

void TextTable::add(std::vector<Cell> row) {
  row.resize(widths_.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i].text = printable(row[i].text);
    widths_[i] = std::max(widths_[i], count_characters(row[i].text));
  }
  rows_.push_back(std::move(row));
}

void TextTable::print(Console& console) const {
  for (const std::vector<Cell>& row : rows_) {
    std::string line(indent_, ' ');
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths_[i] == 0) continue;
      const std::size_t padding = widths_[i] - count_characters(row[i].text);
      line.append(alignments_[i] == 'r' ? padding : 0, ' ');
      line += console.styled(row[i].style, row[i].text);
      line.append((alignments_[i] == 'l' ? padding : 0) + 2, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    console.line(line);
  }
}

}  // namespace heaplight::cli
