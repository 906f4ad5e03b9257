// The parts that the text of every view is made of.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "daemon/cli/text_table.h"
#include "protocol/generated/messages.h"

namespace heaplight::cli {

using Cell = TextTable::Cell;

/// `file:line`, or else the module in brackets; empty if neither is known.
std::string place_text(const messages::FunctionInfo& function);
Cell place_cell(const messages::FunctionInfo& function);
Cell name_cell(const messages::FunctionInfo& function, std::int64_t depth = 0);
/// A dash for zero, so that the values stand out.
Cell value_cell(std::int64_t value, const messages::MetricTotal& metric);
/// Empty if it is unknown.
Cell average_cell(const messages::Costs& costs);
/// Empty if it is unknown.
Cell kind_cell(std::optional<messages::TypeKind> kind);
/// A line of source, fit for one cell.
std::string code_text(const std::string& code);

std::vector<Cell> heading_cells(const std::vector<std::string>& headings);
/// `cells` wide, and filled from `start` to `end`, which go from 0 to 1.
std::string bar(double start, double end, long cells);

/// Follows a table: says how many of its rows were left out, or that it has none.
void print_rest(Console& console, std::size_t shown, std::int64_t row_count);

}  // namespace heaplight::cli
