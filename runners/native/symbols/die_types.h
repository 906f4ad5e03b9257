// Finds types in DWARF: those that a function's template was given, and those that its source names.
// Not thread-safe.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runners/native/symbols/die_names.h"
#include "runners/native/symbols/source_frame.h"

namespace heaplight::runners::native {

class DieTypes {
 public:
  DieTypes(Dwarf* dwarf, DieNames& names) : dwarf_(dwarf), names_(names) {}

  /// What the function's result points to.
  std::optional<SourceType> pointee_of_result(Dwarf_Die function);
  std::optional<SourceType> first_template_argument(Dwarf_Die function);
  /// All that `name` can mean within `function`: for a template, its instances.
  std::vector<SourceType> types_named(const WrittenName& name, Dwarf_Die function);

 private:
  /// By name, without template arguments.
  using Index = std::unordered_multimap<std::string_view, Dwarf_Die>;

  SourceType describe(Dwarf_Die type, int depth = 0);
  std::uint64_t size_of(Dwarf_Die type, const std::string& name);
  const Index& index_of(Dwarf_Die scope);

  Dwarf* dwarf_;
  DieNames& names_;
  std::unordered_map<const void*, Index> indexes_;
  /// The classes defined in the units that were searched for a definition so far.
  Index definitions_;
  Dwarf_CU* last_searched_unit_ = nullptr;
  int units_left_to_search_ = 500;
};

}  // namespace heaplight::runners::native
