#include "runners/dotnet/agent/metadata.h"

#include <span>

#include "runners/dotnet/agent/utf16.h"

namespace heaplight::agent::dotnet {
namespace {

constexpr Guid metadata_emit{0xBA3FEE4C, 0xECB9, 0x4E41, {0x83, 0xB7, 0x18, 0x3F, 0xA4, 0x1C, 0xD8, 0x59}};

/// Of IMetaDataImport, unless marked.
enum MetadataSlot : std::uint8_t {
  release = 2,
  get_scope_props = 10,
  get_type_def_props = 12,
  get_type_ref_props = 14,
  find_field = 28,
  get_method_props = 30,
  set_method_impl_flags = 48,  ///< Of IMetaDataEmit.
  is_valid_token = 61,
  get_nested_class_props = 62,
};

struct MethodRow {
  std::uint32_t type = 0;
  std::string name;
  std::span<const std::uint8_t> signature;
};

MethodRow method_row(ComPointer reader, std::uint32_t method) {
  MethodRow row;
  const std::uint8_t* signature = nullptr;
  std::uint32_t signature_size = 0;
  row.name = text_from([&](std::uint32_t capacity, std::uint32_t* size, char16_t* letters) {
    reader.call(get_method_props, method, &row.type, letters, capacity, size, nullptr, &signature, &signature_size,
                nullptr, nullptr);
  });
  row.signature = {signature, signature_size};
  return row;
}

void add_flag(ComPointer reader, std::uint32_t method, std::uint32_t flag) {
  const ComPointer writer = reader.as(metadata_emit);
  if (!writer) return;
  std::uint32_t flags = 0;
  if (reader.call(get_method_props, method, nullptr, nullptr, 0U, nullptr, nullptr, nullptr, nullptr, nullptr,
                  &flags) == ok) {
    writer.call(set_method_impl_flags, method, flags | flag);
  }
  writer.call(release);
}

/// Takes a compressed number (ECMA-335, II.23.2) off a signature; 0 at its end.
std::uint32_t take_number(std::span<const std::uint8_t>& bytes) {
  if (bytes.empty()) return 0;
  std::size_t size = 1;
  if (bytes[0] >= 0x80) size = bytes[0] < 0xC0 ? 2 : 4;
  if (size > bytes.size()) return 0;
  std::uint32_t number = bytes[0] & (size == 1 ? 0x7FU : 0x3FU);
  for (std::size_t index = 1; index < size; ++index) number = number << 8 | bytes[index];
  bytes = bytes.subspan(size);
  return number;
}

}  // namespace

Metadata::~Metadata() {
  if (reader_) reader_.call(release);
}

std::array<std::uint8_t, 16> Metadata::version_id() const {
  alignas(Guid) std::array<std::uint8_t, 16> id{};
  if (reader_) reader_.call(get_scope_props, nullptr, 0U, nullptr, id.data());
  return id;
}

std::string Metadata::module_name() const {
  if (!reader_) return "";
  return text_from([&](std::uint32_t capacity, std::uint32_t* size, char16_t* letters) {
    reader_.call(get_scope_props, letters, capacity, size, nullptr);
  });
}

std::string Metadata::type_name(std::uint32_t type) const {
  if (!reader_) return "";
  const std::string name = text_from([&](std::uint32_t capacity, std::uint32_t* size, char16_t* letters) {
    reader_.call(get_type_def_props, type, letters, capacity, size, nullptr, nullptr);
  });
  std::uint32_t outer = 0;
  return reader_.call(get_nested_class_props, type, &outer) == ok ? type_name(outer) + '.' + name : name;
}

std::string Metadata::method_name(std::uint32_t method) const {
  if (!reader_) return "";
  const MethodRow row = method_row(reader_, method);
  return type_name(row.type) + '.' + row.name;
}

std::string Metadata::return_type_name(std::uint32_t method) const {
  constexpr std::uint32_t is_generic = 0x10;
  constexpr std::uint32_t value_type = 0x11, reference_type = 0x12, generic_instance = 0x15;
  constexpr std::uint32_t type_reference_tag = 1, type_reference_table = 0x0100'0000;
  if (!reader_) return "";
  std::span<const std::uint8_t> signature = method_row(reader_, method).signature;
  if ((take_number(signature) & is_generic) != 0) take_number(signature);
  take_number(signature);  // How many parameters it has.
  std::uint32_t form = take_number(signature);
  if (form == generic_instance) form = take_number(signature);
  const std::uint32_t type = take_number(signature);
  if ((form != value_type && form != reference_type) || type % 4 != type_reference_tag) return "";
  return text_from([&](std::uint32_t capacity, std::uint32_t* size, char16_t* letters) {
    reader_.call(get_type_ref_props, type_reference_table | type / 4, nullptr, letters, capacity, size);
  });
}

std::uint32_t Metadata::field(std::uint32_t type, const char16_t* name) const {
  std::uint32_t token = 0;
  return reader_ && reader_.call(find_field, type, name, nullptr, 0U, &token) == ok ? token : 0;
}

void Metadata::forbid_inlining(std::uint32_t method) const {
  constexpr std::uint32_t no_inlining = 0x8;
  if (reader_) add_flag(reader_, method, no_inlining);
}

void Metadata::forbid_optimizing() const {
  constexpr std::uint32_t first_method = 0x0600'0001, no_optimization = 0x40;
  for (std::uint32_t method = first_method; reader_ && reader_.call(is_valid_token, method) != 0; ++method) {
    add_flag(reader_, method, no_optimization);
  }
}

}  // namespace heaplight::agent::dotnet
