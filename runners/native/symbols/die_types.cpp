#include "runners/native/symbols/die_types.h"

#include <dwarf.h>

#include <algorithm>
#include <ranges>

namespace heaplight::runners::native {
namespace {

constexpr int max_type_depth = 32;

std::string_view without_arguments(std::string_view name) { return name.substr(0, name.find('<')); }

/// Looks through qualifiers and aliases, but keeps the alias that gives a C struct its only name.
Dwarf_Die underlying(Dwarf_Die type) {
  for (int depth = 0; depth < max_type_depth; ++depth) {
    const int tag = dwarf_tag(&type);
    auto inner = referenced_die(type, DW_AT_signature);
    if (tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
        tag == DW_TAG_template_type_parameter) {
      inner = referenced_die(type, DW_AT_type);
    }
    if (!inner || (tag == DW_TAG_typedef && is_class(*inner) && text_attribute(*inner, DW_AT_name).empty())) break;
    type = *inner;
  }
  return type;
}

std::optional<Dwarf_Die> first_type_parameter(Dwarf_Die die) {
  std::optional<Dwarf_Die> first;
  for_each_child(die, [&](Dwarf_Die child) {
    if (!first && dwarf_tag(&child) == DW_TAG_template_type_parameter) first = child;
  });
  return first;
}

template <class Visit>
void for_each_type(Dwarf_Die scope, Visit& visit, int depth = 0) {
  for_each_child(scope, [&](Dwarf_Die child) {
    const int tag = dwarf_tag(&child);
    const bool is_parameter = tag == DW_TAG_template_type_parameter && depth == 0;
    if (is_class(child) || is_parameter || tag == DW_TAG_typedef || tag == DW_TAG_enumeration_type ||
        tag == DW_TAG_base_type) {
      visit(child);
    }
    if (depth < max_type_depth && (is_class(child) || tag == DW_TAG_namespace || tag == DW_TAG_lexical_block)) {
      for_each_type(child, visit, depth + 1);
    }
  });
}

}  // namespace

std::optional<SourceType> DieTypes::pointee_of_result(Dwarf_Die function) {
  const auto result = referenced_die(declaration_of(function), DW_AT_type);
  Dwarf_Die pointer = result ? underlying(*result) : function;
  const auto pointee = dwarf_tag(&pointer) == DW_TAG_pointer_type ? referenced_die(pointer, DW_AT_type) : std::nullopt;
  return pointee ? std::optional(describe(*pointee)) : std::nullopt;
}

std::optional<SourceType> DieTypes::first_template_argument(Dwarf_Die function) {
  auto parameter = first_type_parameter(function);
  if (!parameter) parameter = first_type_parameter(declaration_of(function));
  return parameter ? std::optional(describe(*parameter)) : std::nullopt;
}

std::vector<SourceType> DieTypes::types_named(const WrittenName& written, Dwarf_Die function) {
  const std::vector<std::string>& name = written.parts;
  // From the function outward. The first scope with such a type in it, at any depth, decides: so a
  // type that a using-directive brought in is found in the scope that holds both.
  std::vector<Dwarf_Die> scopes{function};
  Dwarf_Die scope = declaration_of(function);
  for (int depth = 0; depth < max_type_depth; ++depth) {
    scopes.push_back(scope);
    const std::vector<Dwarf_Die> around = names_.scopes_of(scope);
    if (around.empty()) break;
    scope = around.back();
  }
  scopes.push_back(*dwarf_diecu(&scope, &scope, nullptr, nullptr));

  // How many scopes lie between `within` and the type that the name does not mention; none if it is another type.
  const auto unmentioned_scopes = [&](Dwarf_Die type, Dwarf_Die within) -> std::optional<int> {
    auto wanted = name.rbegin() + 1;
    int count = 0;
    bool is_inside = within.addr != type.addr;
    const std::vector<Dwarf_Die> around = names_.scopes_of(type);
    for (Dwarf_Die outer : std::views::reverse(around)) {
      is_inside = is_inside && outer.addr != within.addr;
      const std::string_view outer_name = without_arguments(text_attribute(outer, DW_AT_name));
      if (wanted != name.rend() && outer_name == *wanted) {
        ++wanted;
      } else if (!outer_name.empty() && dwarf_hasattr(&outer, DW_AT_export_symbols) == 0) {
        if (wanted != name.rend()) return std::nullopt;
        count += is_inside ? 1 : 0;
      }
    }
    return wanted == name.rend() ? std::optional(count) : std::nullopt;
  };

  std::vector<Dwarf_Die> indirect;
  std::vector<Dwarf_Die> direct;
  for (auto within = scopes.begin(); within != scopes.end() && direct.empty(); ++within) {
    // Within a class template, its bare name means this instance.
    const std::string_view own_name = without_arguments(text_attribute(*within, DW_AT_name));
    if (name.size() == 1 && !written.has_arguments && is_class(*within) && own_name == name[0])
      return {describe(*within)};
    const auto [first, last] = index_of(*within).equal_range(name.back());
    for (auto entry = first; entry != last; ++entry) {
      if (const auto count = unmentioned_scopes(entry->second, *within)) {
        (*count == 0 ? direct : indirect).push_back(entry->second);
      }
    }
  }
  std::vector<SourceType> types;
  for (const Dwarf_Die type : direct.empty() ? indirect : direct) types.push_back(describe(type));
  return types;
}

SourceType DieTypes::describe(Dwarf_Die type, int depth) {
  type = underlying(type);
  if (const auto element = referenced_die(type, DW_AT_type);
      element && dwarf_tag(&type) == DW_TAG_array_type && depth < max_type_depth) {
    SourceType array = describe(*element, depth + 1);
    array.is_array = true;
    return array;
  }
  SourceType described{.name = names_.type_name(type)};
  described.size = size_of(type, described.name);
  if (const auto parameter = first_type_parameter(type)) {
    described.first_argument = names_.type_name(underlying(*parameter));
  }
  return described;
}

std::uint64_t DieTypes::size_of(Dwarf_Die type, const std::string& name) {
  Dwarf_Word size = 0;
  if (dwarf_aggregate_size(&type, &size) == 0 || !is_class(type)) return size;

  // Compilers describe a class with a virtual table or a constructor only in the unit that defines those.
  const std::string_view own_name = text_attribute(type, DW_AT_name);
  const auto add = [&](Dwarf_Die each) {
    if (is_class(each) && dwarf_hasattr(&each, DW_AT_byte_size) != 0) {
      definitions_.emplace(text_attribute(each, DW_AT_name), each);
    }
  };
  while (true) {
    const auto [first, last] = definitions_.equal_range(own_name);
    for (auto entry = first; entry != last; ++entry) {
      if (names_.type_name(entry->second) == name) return number_attribute(entry->second, DW_AT_byte_size);
    }
    Dwarf_Die unit;
    Dwarf_Die split{};
    if (--units_left_to_search_ < 0 ||
        dwarf_get_units(dwarf_, last_searched_unit_, &last_searched_unit_, nullptr, nullptr, &unit, &split) != 0) {
      units_left_to_search_ = 0;
      return 0;
    }
    for_each_type(dwarf_tag(&unit) != DW_TAG_type_unit && split.addr != nullptr ? split : unit, add);
  }
}

const DieTypes::Index& DieTypes::index_of(Dwarf_Die scope) {
  const auto [entry, is_new] = indexes_.try_emplace(scope.addr);
  const auto add = [&index = entry->second](Dwarf_Die type) {
    index.emplace(without_arguments(text_attribute(type, DW_AT_name)), type);
  };
  if (is_new) for_each_type(scope, add);
  return entry->second;
}

}  // namespace heaplight::runners::native
