#include "runners/dotnet/metadata/schema.h"

#include <array>

namespace heaplight::runners::dotnet::metadata {
namespace {

using Schema = std::array<std::vector<CellType>, table_count>;

Schema make_schema() {
  using enum Table;
  const auto row_of = [](auto... tables) { return CellType{CellType::Kind::row, {tables...}}; };
  const CellType u16{CellType::Kind::u16};
  const CellType u32{CellType::Kind::u32};
  const CellType string{CellType::Kind::string};
  const CellType guid{CellType::Kind::guid};
  const CellType blob{CellType::Kind::blob};
  const CellType any_type = row_of(type_def, type_ref, type_spec);
  const CellType any_method = row_of(method_def, member_ref);
  const CellType implementation = row_of(file, assembly_ref, exported_type);
  const CellType attribute_owner =
      row_of(method_def, field, type_ref, type_def, param, interface_impl, member_ref, module, decl_security, property,
             event, stand_alone_sig, module_ref, type_spec, assembly, assembly_ref, file, exported_type,
             manifest_resource, generic_param, generic_param_constraint, method_spec);

  Schema schema;
  const auto define = [&](Table table, std::initializer_list<CellType> cells) {
    schema[static_cast<std::size_t>(table)] = cells;
  };
  define(module, {u16, string, guid, guid, guid});
  define(type_ref, {row_of(module, module_ref, assembly_ref, type_ref), string, string});
  define(type_def, {u32, string, string, any_type, row_of(field), row_of(method_def)});
  define(field_ptr, {row_of(field)});
  define(field, {u16, string, blob});
  define(method_ptr, {row_of(method_def)});
  define(method_def, {u32, u16, u16, string, blob, row_of(param)});
  define(param_ptr, {row_of(param)});
  define(param, {u16, u16, string});
  define(interface_impl, {row_of(type_def), any_type});
  define(member_ref, {row_of(type_def, type_ref, module_ref, method_def, type_spec), string, blob});
  define(constant, {u16, row_of(field, param, property), blob});
  define(custom_attribute, {attribute_owner, row_of(none, none, method_def, member_ref, none), blob});
  define(field_marshal, {row_of(field, param), blob});
  define(decl_security, {u16, row_of(type_def, method_def, assembly), blob});
  define(class_layout, {u16, u32, row_of(type_def)});
  define(field_layout, {u32, row_of(field)});
  define(stand_alone_sig, {blob});
  define(event_map, {row_of(type_def), row_of(event)});
  define(event_ptr, {row_of(event)});
  define(event, {u16, string, any_type});
  define(property_map, {row_of(type_def), row_of(property)});
  define(property_ptr, {row_of(property)});
  define(property, {u16, string, blob});
  define(method_semantics, {u16, row_of(method_def), row_of(event, property)});
  define(method_impl, {row_of(type_def), any_method, any_method});
  define(module_ref, {string});
  define(type_spec, {blob});
  define(impl_map, {u16, row_of(field, method_def), string, row_of(module_ref)});
  define(field_rva, {u32, row_of(field)});
  define(enc_log, {u32, u32});
  define(enc_map, {u32});
  define(assembly, {u32, u16, u16, u16, u16, u32, blob, string, string});
  define(assembly_processor, {u32});
  define(assembly_os, {u32, u32, u32});
  define(assembly_ref, {u16, u16, u16, u16, u32, blob, string, string, blob});
  define(assembly_ref_processor, {u32, row_of(assembly_ref)});
  define(assembly_ref_os, {u32, u32, u32, row_of(assembly_ref)});
  define(file, {u32, string, blob});
  define(exported_type, {u32, u32, string, string, implementation});
  define(manifest_resource, {u32, u32, string, implementation});
  define(nested_class, {row_of(type_def), row_of(type_def)});
  define(generic_param, {u16, u16, row_of(type_def, method_def), string});
  define(method_spec, {any_method, blob});
  define(generic_param_constraint, {row_of(generic_param), any_type});
  define(document, {blob, guid, blob, guid});
  define(method_debug_information, {row_of(document), blob});
  return schema;
}

}  // namespace

std::span<const CellType> cell_types(Table table) {
  static const Schema schema = make_schema();
  return schema[static_cast<std::size_t>(table)];
}

}  // namespace heaplight::runners::dotnet::metadata
