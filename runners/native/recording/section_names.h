// Catch2's SECTION copies its name into a std::string, in the frame of the user's test. Only the source tells that
// from what the test itself allocates.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "runners/native/recording/loaded_code.h"

namespace heaplight::runners::native {

class SectionNames {
 public:
  /// Whether the user's innermost code at `call` is a SECTION macro.
  bool are_made_at(const CodeAddress& call);

 private:
  /// The lines and columns of each file's macros.
  std::map<std::string, std::set<std::pair<std::uint32_t, std::uint32_t>>> sections_;
};

}  // namespace heaplight::runners::native
