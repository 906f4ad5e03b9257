#include "runners/go/analysis/program_image.h"

#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <ranges>

namespace heaplight::runners::go {
namespace {

/// Zero past the end.
template <typename Number>
Number number_at(std::string_view bytes, std::uint64_t offset) {
  Number number = 0;
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof number) {
    std::memcpy(&number, &bytes[offset], sizeof number);
  }
  return number;
}

std::uint64_t word_at(std::string_view bytes, std::uint64_t offset) { return number_at<std::uint64_t>(bytes, offset); }

std::string_view tail(std::string_view bytes, std::uint64_t offset) {
  return bytes.substr(std::min<std::uint64_t>(offset, bytes.size()));
}

// Offsets in runtime.pcHeader.
namespace pc_header {
constexpr std::uint32_t go_1_18_magic = 0xfffffff0;
constexpr std::uint32_t go_1_20_magic = 0xfffffff1;
constexpr std::size_t function_count = 8;
constexpr std::size_t function_names = 32;
constexpr std::size_t functions = 64;
}  // namespace pc_header

// Offsets in runtime.moduledata.
namespace module_data {
constexpr std::size_t function_names = 8;
constexpr std::size_t text = 176;
constexpr std::size_t go_1_18_types = 280;
constexpr std::size_t go_1_20_types = 296;
}  // namespace module_data

// Offsets in internal/abi.Type.
namespace abi_type {
constexpr std::size_t flags = 20;
constexpr std::size_t kind = 23;
constexpr std::size_t equal = 24;
constexpr std::size_t name = 40;
constexpr std::uint8_t extra_star_flag = 2;
constexpr std::uint8_t kind_mask = 31;
}  // namespace abi_type

/// An internal/abi.Name is a byte of flags, the length as a varint, and the text.
std::string_view encoded_name(std::string_view bytes) {
  std::size_t size = 0;
  for (std::size_t at = 1; at < bytes.size() && at <= 3; ++at) {
    const auto byte = static_cast<std::uint8_t>(bytes[at]);
    size |= std::size_t{byte & 0x7fU} << (7 * (at - 1));
    if (byte < 0x80) return size < bytes.size() - at ? bytes.substr(at + 1, size) : std::string_view();
  }
  return {};
}

}  // namespace

std::unique_ptr<ProgramImage> ProgramImage::open(const std::filesystem::path& path) {
  auto executable = std::make_unique<ProgramImage>();
  executable->file_ = native::ElfFile::open(path);
  GElf_Ehdr header;
  if (!executable->file_ || gelf_getehdr(executable->file_->handle(), &header) == nullptr ||
      header.e_machine != EM_X86_64) {
    return nullptr;
  }
  executable->load_segments();
  executable->relocate();
  return executable->find_module() ? std::move(executable) : nullptr;
}

void ProgramImage::load_segments() {
  std::size_t file_size = 0;
  const char* const content = elf_rawfile(file_->handle(), &file_size);
  GElf_Phdr header;
  for (int i = 0; content != nullptr && gelf_getphdr(file_->handle(), i, &header) != nullptr; ++i) {
    const bool is_writable = (header.p_flags & PF_W) != 0;
    if (header.p_type == PT_GNU_RELRO || (header.p_type == PT_LOAD && !is_writable)) {
      read_only_.push_back({header.p_vaddr, header.p_vaddr + header.p_memsz});
    }
    if (header.p_type != PT_LOAD) continue;
    Segment& segment = segments_.emplace_back();
    segment.address = header.p_vaddr;
    segment.bytes = tail({content, file_size}, header.p_offset).substr(0, header.p_filesz);
    if (!is_writable) continue;
    segment.copy = std::make_unique<std::string>(segment.bytes);
    segment.bytes = *segment.copy;
  }
}

/// Some linkers leave a position-independent executable's pointers zero, for the loader to fill in.
void ProgramImage::relocate() {
  Elf* const elf = file_->handle();
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_RELA) continue;
    Elf_Data* const data = elf_getdata(section, nullptr);
    GElf_Rela slot;
    for (int i = 0; data != nullptr && gelf_getrela(data, i, &slot) != nullptr; ++i) {
      if (GELF_R_TYPE(slot.r_info) != R_X86_64_RELATIVE) continue;
      for (const Segment& segment : segments_) {
        const std::uint64_t offset = slot.r_offset - segment.address;
        if (!segment.copy || tail(segment.bytes, offset).size() < sizeof slot.r_addend) continue;
        std::memcpy(segment.copy->data() + offset, &slot.r_addend, sizeof slot.r_addend);
      }
    }
  }
}

/// A stripped file does not name runtime.firstmoduledata, so it is known by what it points at.
bool ProgramImage::find_module() {
  constexpr std::uint64_t largest_header = 256;
  for (const Segment& segment : segments_) {
    for (std::size_t at = -segment.address % 8; segment.copy && at < segment.bytes.size(); at += 8) {
      const std::uint64_t gap = word_at(segment.bytes, at + module_data::function_names) - word_at(segment.bytes, at);
      if (gap > pc_header::functions && gap <= largest_header && read_module(segment.bytes.substr(at))) return true;
    }
  }
  return false;
}

bool ProgramImage::read_module(std::string_view module) {
  const std::string_view header = bytes_from(word_at(module, 0));
  const auto magic = number_at<std::uint32_t>(header, 0);
  const std::uint64_t names = word_at(header, pc_header::function_names);
  if ((magic != pc_header::go_1_18_magic && magic != pc_header::go_1_20_magic) ||
      word_at(module, 0) + names != word_at(module, module_data::function_names)) {
    return false;
  }
  is_before_go_1_20_ = magic == pc_header::go_1_18_magic;
  const std::size_t types = is_before_go_1_20_ ? module_data::go_1_18_types : module_data::go_1_20_types;
  types_ = {word_at(module, types), word_at(module, types + 8)};
  text_ = word_at(module, module_data::text);
  function_names_ = tail(header, names);
  functions_ = tail(header, word_at(header, pc_header::functions));
  function_count_ = word_at(header, pc_header::function_count);
  return function_count_ < functions_.size() / 8 && types_.start < types_.end;
}

std::string_view ProgramImage::bytes_from(std::uint64_t address) const {
  for (const Segment& segment : segments_) {
    if (address - segment.address < segment.bytes.size()) return segment.bytes.substr(address - segment.address);
  }
  return {};
}

std::optional<std::uint64_t> ProgramImage::constant_at(std::uint64_t address) const {
  if (std::ranges::none_of(read_only_, [&](const Range& range) { return range.holds(address); })) return std::nullopt;
  return word_at(bytes_from(address), 0);
}

std::optional<CompiledFunction> ProgramImage::function_at(std::uint64_t address) const {
  // Each row has the offsets of a function's code and of its runtime._func. An extra row ends the last function.
  const auto start_of = [&](std::size_t row) { return text_ + number_at<std::uint32_t>(functions_, row * 8); };
  if (address < start_of(0) || address >= start_of(function_count_)) return std::nullopt;
  const auto rows = std::views::iota(std::size_t{0}, function_count_ + 1);
  const std::size_t row = *std::ranges::upper_bound(rows, address, {}, start_of) - 1;
  const std::size_t description = number_at<std::uint32_t>(functions_, row * 8 + 4);
  const std::string_view name = tail(function_names_, number_at<std::uint32_t>(functions_, description + 4));
  return CompiledFunction{name.substr(0, name.find('\0')), start_of(row), start_of(row + 1) - start_of(row)};
}

std::optional<TypeDescriptor> ProgramImage::type_at(std::uint64_t address) const {
  if (!types_.holds(address)) return std::nullopt;
  const std::string_view bytes = bytes_from(address);
  const std::uint64_t name_address = types_.start + number_at<std::uint32_t>(bytes, abi_type::name);
  TypeDescriptor type{encoded_name(bytes_from(name_address)),
                      static_cast<TypeKind>(number_at<std::uint8_t>(bytes, abi_type::kind) & abi_type::kind_mask),
                      word_at(bytes, 0), word_at(bytes, abi_type::equal) != 0};
  // A type shares its name's bytes with the pointer to it.
  if ((number_at<std::uint8_t>(bytes, abi_type::flags) & abi_type::extra_star_flag) != 0) {
    type.name = type.name.starts_with('*') ? type.name.substr(1) : std::string_view();
  }
  if (!types_.holds(name_address) || type.name.empty() || type.kind == TypeKind::invalid ||
      type.kind > TypeKind::last) {
    return std::nullopt;
  }
  return type;
}

}  // namespace heaplight::runners::go
