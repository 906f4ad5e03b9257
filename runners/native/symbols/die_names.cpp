#include "runners/native/symbols/die_names.h"

#include <dwarf.h>
#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

namespace heaplight::runners::native {
namespace {

/// Damaged debug information can refer in circles.
constexpr int max_depth = 32;

/// A lambda's class has no name, and a call operator.
std::optional<std::pair<Dwarf_Word, Dwarf_Word>> lambda_position(Dwarf_Die type) {
  std::optional<std::pair<Dwarf_Word, Dwarf_Word>> position;
  if (!is_class(type) || !text_attribute(type, DW_AT_name).empty()) return position;
  for_each_child(type, [&](Dwarf_Die member) {
    if (!text_attribute(member, DW_AT_name).starts_with("operator()")) return;
    const Dwarf_Die located = dwarf_hasattr(&type, DW_AT_decl_line) != 0 ? type : member;
    position = {number_attribute(located, DW_AT_decl_line), number_attribute(located, DW_AT_decl_column)};
  });
  return position;
}

int count_lambdas_before(Dwarf_Die scope, std::pair<Dwarf_Word, Dwarf_Word> position, int depth = 0) {
  int count = 0;
  for_each_child(scope, [&](Dwarf_Die child) {
    if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < max_depth) {
      count += count_lambdas_before(child, position, depth + 1);
    } else if (const auto other = lambda_position(child); other && *other < position) {
      ++count;
    }
  });
  return count;
}

}  // namespace

std::optional<Dwarf_Die> referenced_die(Dwarf_Die die, unsigned attribute) {
  Dwarf_Attribute reference;
  Dwarf_Die result;
  if (dwarf_formref_die(dwarf_attr(&die, attribute, &reference), &result) == nullptr) return std::nullopt;
  return result;
}

Dwarf_Die declaration_of(Dwarf_Die die) {
  for (int depth = 0; depth < max_depth; ++depth) {
    auto origin = referenced_die(die, DW_AT_abstract_origin);
    if (!origin) origin = referenced_die(die, DW_AT_specification);
    if (!origin) origin = referenced_die(die, DW_AT_signature);
    if (!origin) break;
    die = *origin;
  }
  return die;
}

bool is_class(Dwarf_Die die) {
  const int tag = dwarf_tag(&die);
  return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

bool is_implicit_copy(Dwarf_Die function) {
  Dwarf_Die declaration = declaration_of(function);
  const bool is_generated =
      dwarf_hasattr_integrate(&function, DW_AT_artificial) != 0 || number_attribute(function, DW_AT_defaulted) != 0;
  // GCC calls a lambda's body artificial too.
  if (!is_generated || text_attribute(declaration, DW_AT_name).starts_with("operator()")) return false;
  bool takes_a_reference = false;
  for_each_child(declaration, [&](Dwarf_Die child) {
    auto type = dwarf_tag(&child) == DW_TAG_formal_parameter ? referenced_die(child, DW_AT_type) : std::nullopt;
    const int tag = type ? dwarf_tag(&*type) : 0;
    takes_a_reference = takes_a_reference || tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type;
  });
  return takes_a_reference;
}

std::string_view text_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* const text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text != nullptr ? text : "";
}

std::string_view linkage_name(Dwarf_Die function) {
  const std::string_view standard = text_attribute(function, DW_AT_linkage_name);
  return standard.empty() ? text_attribute(function, DW_AT_MIPS_linkage_name) : standard;
}

Dwarf_Word number_attribute(Dwarf_Die die, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word value = 0;
  return dwarf_formudata(dwarf_attr_integrate(&die, attribute, &found), &value) == 0 ? value : 0;
}

FunctionName DieNames::function_name(Dwarf_Die function) {
  const std::string_view symbol = linkage_name(function);
  const std::string_view name = text_attribute(function, DW_AT_name);
  if (symbol.starts_with("_Z") || (!symbol.empty() && name.starts_with("__builtin_"))) return name_of_symbol(symbol);
  if (name.empty()) return {};

  Dwarf_Die declaration = declaration_of(function);
  std::string parameters;
  for_each_child(declaration, [&](Dwarf_Die child) {
    if (dwarf_tag(&child) != DW_TAG_formal_parameter || dwarf_hasattr(&child, DW_AT_artificial) != 0) return;
    if (const auto type = referenced_die(child, DW_AT_type)) {
      parameters += (parameters.empty() ? "" : ", ") + type_name(*type);
    }
  });
  std::string qualified = qualified_name(declaration);
  std::string full = fmt::format("{}({})", qualified, parameters);
  return {std::move(qualified), std::move(full)};
}

std::string DieNames::type_name(Dwarf_Die type, int depth) {
  if (depth > max_depth) return "?";
  const auto inner = [&] {
    const auto referenced = referenced_die(type, DW_AT_type);
    return referenced ? type_name(*referenced, depth + 1) : "void";
  };
  switch (dwarf_tag(&type)) {
    case DW_TAG_pointer_type:
    case DW_TAG_ptr_to_member_type:
      return inner() + "*";
    case DW_TAG_reference_type:
      return inner() + "&";
    case DW_TAG_rvalue_reference_type:
      return inner() + "&&";
    case DW_TAG_const_type:
      return inner() + " const";
    case DW_TAG_volatile_type:
      return inner() + " volatile";
    case DW_TAG_array_type:
      return inner() + "[]";
    case DW_TAG_subroutine_type:
      return inner() + "(…)";
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
      return inner();
    default:
      return qualified_name(declaration_of(type), depth + 1);
  }
}

std::string DieNames::qualified_name(Dwarf_Die die, int depth) {
  if (depth > max_depth) return "?";
  std::vector<Dwarf_Die> scopes = scopes_of(die);
  std::erase_if(scopes, [](Dwarf_Die scope) { return dwarf_tag(&scope) == DW_TAG_lexical_block; });
  std::string name(text_attribute(die, DW_AT_name));
  if (name.empty()) {
    name = dwarf_tag(&die) == DW_TAG_namespace ? "(anonymous namespace)" : unnamed_class_name(die, scopes);
  }
  return scopes.empty() ? name : qualified_name(declaration_of(scopes.back()), depth + 1) + "::" + name;
}

std::string DieNames::unnamed_class_name(Dwarf_Die type, const std::vector<Dwarf_Die>& scopes) {
  const auto position = lambda_position(type);
  if (!position) return "{unnamed type}";
  // By order and not by line, so that the name survives an edit above it.
  return fmt::format("{{lambda#{}}}", 1 + (scopes.empty() ? 0 : count_lambdas_before(scopes.back(), *position)));
}

std::vector<Dwarf_Die> DieNames::scopes_of(Dwarf_Die die) {
  std::vector<Dwarf_Die> scopes;
  Dwarf_Die scope;
  if (dwarf_diecu(&die, &scope, nullptr, nullptr) == nullptr) return scopes;
  while (true) {
    const auto [entry, is_new] = children_.try_emplace(scope.addr);
    std::vector<Dwarf_Die>& children = entry->second;
    if (is_new) for_each_child(scope, [&](Dwarf_Die child) { children.push_back(child); });
    // An entry's descendants lie between it and its next sibling.
    const auto after = std::ranges::upper_bound(children, die.addr, {}, &Dwarf_Die::addr);
    if (after == children.begin() || std::prev(after)->addr == die.addr) return scopes;
    scope = *std::prev(after);
    scopes.push_back(scope);
  }
}

}  // namespace heaplight::runners::native
