// Runs to compare, and their changes as a few lines of text.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "daemon/views/context.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/view_outline.h"

namespace heaplight::test {

using Records = std::vector<records::Record>;

/// Records `text` as that of the file which `records_of` puts every frame in.
Records with_source(Records run, std::string_view text);

views::Context against(const Records& baseline);
views::Context against(std::string_view folded);

/// `name@line TOTAL CHANGE` for each row, with `?` for no change.
template <class Row>
std::string changes_of(const std::vector<Row>& rows) {
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{} {} {}\n", name_and_line(row), row.total,
                        row.total_change ? fmt::format("{:+}", *row.total_change) : "?");
  }
  return text;
}

}  // namespace heaplight::test
