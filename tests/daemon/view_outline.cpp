#include "tests/daemon/view_outline.h"

#include <fmt/format.h>

#include "daemon/views/method_list.h"
#include "tests/daemon/folded_run.h"

namespace heaplight::test {

std::string name_and_line(const messages::FunctionInfo& function) {
  return function.source ? fmt::format("{}@{}", function.label, function.source->line) : function.label;
}

std::string text_of(const messages::Tree& tree) {
  std::string text;
  for (const messages::TreeRow& row : tree.rows) {
    text +=
        fmt::format("{:{}}{} {}{}{}{}\n", "", 2 * row.depth, name_and_line(row), row.total, row.is_match ? " *" : "",
                    row.is_hot.value_or(false) ? " !" : "", row.has_children && !row.is_expanded ? " +" : "");
  }
  return text;
}

std::string text_of(const messages::MethodList& list) {
  std::string text;
  for (const messages::MethodRow& row : list.rows)
    text += fmt::format("{} self={} total={}\n", name_and_line(row), row.self, row.total);
  return text;
}

std::string text_of(const std::vector<messages::SummaryLine>& lines) {
  std::string text;
  for (const messages::SummaryLine& line : lines) text += fmt::format("{} {}\n", name_and_line(line), line.total);
  return text;
}

// A key depends on the name alone, so it can be taken from another profile.
std::vector<std::string> id_of(std::vector<std::string> names) {
  for (std::string& name : names) name = views::method_list(*profile_of(fmt::format("{} 1", name)), {}).rows.at(0).key;
  return names;
}

}  // namespace heaplight::test
