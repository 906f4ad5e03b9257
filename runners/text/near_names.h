// Suggests the tests that the user may have meant by a name that none has.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace heaplight::runners {

class NearNames {
 public:
  /// A name is near if it holds `wanted` or is within `most_edits` of it, in any case. That is a third of the letters
  /// unless it is given.
  explicit NearNames(std::string_view wanted, std::optional<std::size_t> most_edits = std::nullopt);

  void offer(std::string_view known, bool is_near_anyway = false);

  /// "Did you mean A or B?", with the nearest three at most. Nothing if none is near.
  [[nodiscard]] std::optional<std::string> suggestion(std::string_view quote = "") const;

 private:
  std::string wanted_;
  std::size_t most_edits_;
  std::set<std::pair<std::size_t, std::string>> by_distance_;
};

}  // namespace heaplight::runners
