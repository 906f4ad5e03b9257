// The tables of ECMA-335 II.22 and of the portable PDB format, and the columns that Heaplight reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace heaplight::runners::dotnet::metadata {

/// In the order of their numbers.
enum class Table : std::uint8_t {
  module,
  type_ref,
  type_def,
  field_ptr,
  field,
  method_ptr,
  method_def,
  param_ptr,
  param,
  interface_impl,
  member_ref,
  constant,
  custom_attribute,
  field_marshal,
  decl_security,
  class_layout,
  field_layout,
  stand_alone_sig,
  event_map,
  event_ptr,
  event,
  property_map,
  property_ptr,
  property,
  method_semantics,
  method_impl,
  module_ref,
  type_spec,
  impl_map,
  field_rva,
  enc_log,
  enc_map,
  assembly,
  assembly_processor,
  assembly_os,
  assembly_ref,
  assembly_ref_processor,
  assembly_ref_os,
  file,
  exported_type,
  manifest_resource,
  nested_class,
  generic_param,
  method_spec,
  generic_param_constraint,
  document = 0x30,
  method_debug_information,
  none = 0x3F,
};
constexpr std::size_t table_count = 64;

/// What the cells of a column hold.
struct CellType {
  enum class Kind : std::uint8_t { u16, u32, string, guid, blob, row };

  Kind kind = Kind::row;
  /// Where a row may be. If there are several, the cell's low bits say which.
  std::vector<Table> tables;
};

/// Empty for the tables that follow the last one that is read, since their size does not matter.
std::span<const CellType> cell_types(Table table);

struct Column {
  Table table;
  std::uint8_t index;
};

namespace column {
constexpr Column module_version_id{Table::module, 2};
constexpr Column type_ref_scope{Table::type_ref, 0};
constexpr Column type_ref_name{Table::type_ref, 1};
constexpr Column type_ref_namespace{Table::type_ref, 2};
constexpr Column type_name{Table::type_def, 1};
constexpr Column type_namespace{Table::type_def, 2};
constexpr Column type_base{Table::type_def, 3};
constexpr Column type_methods{Table::type_def, 5};
constexpr Column method_flags{Table::method_def, 2};
constexpr Column method_name{Table::method_def, 3};
constexpr Column method_signature{Table::method_def, 4};
constexpr Column method_params{Table::method_def, 5};
constexpr Column param_flags{Table::param, 0};
constexpr Column param_position{Table::param, 1};
constexpr Column param_name{Table::param, 2};
constexpr Column member_ref_owner{Table::member_ref, 0};
constexpr Column attribute_owner{Table::custom_attribute, 0};
constexpr Column attribute_constructor{Table::custom_attribute, 1};
constexpr Column attribute_value{Table::custom_attribute, 2};
constexpr Column type_spec_signature{Table::type_spec, 0};
constexpr Column assembly_ref_name{Table::assembly_ref, 6};
constexpr Column nested_type{Table::nested_class, 0};
constexpr Column enclosing_type{Table::nested_class, 1};
constexpr Column generic_param_owner{Table::generic_param, 2};
constexpr Column generic_param_name{Table::generic_param, 3};
constexpr Column document_name{Table::document, 0};
constexpr Column method_document{Table::method_debug_information, 0};
constexpr Column method_sequence_points{Table::method_debug_information, 1};
}  // namespace column

}  // namespace heaplight::runners::dotnet::metadata
