#include "runners/text/near_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "protocol/text.h"
#include "runners/text/edit_distance.h"
#include "runners/text/words.h"

namespace heaplight::runners {

NearNames::NearNames(std::string_view wanted, std::optional<std::size_t> most_edits)
    : wanted_(ascii_lowercase(wanted)), most_edits_(most_edits.value_or(wanted.size() / 3)) {}

void NearNames::offer(std::string_view known, bool is_near_anyway) {
  const std::string text = ascii_lowercase(known);
  const std::size_t distance = edit_distance(wanted_, text);
  if (is_near_anyway || distance <= most_edits_ || contains(text, wanted_)) {
    by_distance_.emplace(distance, printable(known));
  }
}

std::optional<std::string> NearNames::suggestion(std::string_view quote) const {
  constexpr std::size_t most_names = 3;
  std::vector<std::string> names;
  for (const auto& [distance, name] : by_distance_) {
    if (names.size() < most_names) names.push_back(fmt::format("{0}{1}{0}", quote, name));
  }
  if (names.empty()) return std::nullopt;
  return fmt::format("Did you mean {}?", fmt::join(names, " or "));
}

}  // namespace heaplight::runners
