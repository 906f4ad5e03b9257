// Spells the names of DWARF entries as C++ does. Compilers leave out the linker name of a function that
// is local to its file, so its scopes and parameters must be put together again. Not thread-safe.
#pragma once

#include <elfutils/libdw.h>

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runners/native/symbols/function_name.h"

namespace heaplight::runners::native {

/// The entry that `attribute` of `die` refers to.
std::optional<Dwarf_Die> referenced_die(Dwarf_Die die, unsigned attribute);

/// The entry that stands in the scope where the function or type was declared.
Dwarf_Die declaration_of(Dwarf_Die die);

bool is_class(Dwarf_Die die);

/// A copy or move constructor or assignment that the compiler wrote.
bool is_implicit_copy(Dwarf_Die function);

/// Empty if absent. Looks in the declaration too.
std::string_view text_attribute(Dwarf_Die die, unsigned name);

/// The linker's name for a function; empty if that is just its name.
std::string_view linkage_name(Dwarf_Die function);

/// 0 if absent. Looks in the declaration too.
Dwarf_Word number_attribute(Dwarf_Die die, unsigned attribute);

template <class Visit>
void for_each_child(Dwarf_Die parent, Visit visit) {
  Dwarf_Die child;
  for (int status = dwarf_child(&parent, &child); status == 0; status = dwarf_siblingof(&child, &child)) visit(child);
}

class DieNames {
 public:
  /// `function` is a subprogram or an inlined call. Both names are empty if it has none.
  FunctionName function_name(Dwarf_Die function);

  std::string type_name(Dwarf_Die type, int depth = 0);

  /// The entries around `die`, outermost first, without its unit.
  std::vector<Dwarf_Die> scopes_of(Dwarf_Die die);

 private:
  std::string qualified_name(Dwarf_Die die, int depth = 0);
  std::string unnamed_class_name(Dwarf_Die type, const std::vector<Dwarf_Die>& scopes);

  /// By the address of the parent's data. libdw only knows the way down.
  std::unordered_map<const void*, std::vector<Dwarf_Die>> children_;
};

}  // namespace heaplight::runners::native
