#include "runners/native/symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>
#include <unistd.h>

#include <boost/crc.hpp>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;

template <class Visit>
void for_each_section(Elf* elf, Visit visit) {
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) != nullptr) visit(section, header);
  }
}

std::string_view content_of(Elf* elf) {
  std::size_t size = 0;
  const char* const bytes = elf_rawfile(elf, &size);
  return {bytes, bytes == nullptr ? 0 : size};
}

std::uint32_t checksum_of(Elf* elf) {
  const std::string_view content = content_of(elf);
  boost::crc_32_type checksum;
  checksum.process_bytes(content.data(), content.size());
  return checksum.checksum();
}

}  // namespace

ElfFile::ElfFile(fs::path path, int descriptor, Elf* elf)
    : path_(std::move(path)), descriptor_(descriptor), elf_(elf) {}

ElfFile::~ElfFile() {
  elf_end(elf_);
  close(descriptor_);
}

std::unique_ptr<ElfFile> ElfFile::open(const fs::path& path) {
  static const bool is_ready = elf_version(EV_CURRENT) != EV_NONE;
  std::error_code error;
  if (!is_ready || !fs::is_regular_file(path, error)) return nullptr;
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  std::unique_ptr<ElfFile> file(new ElfFile(path, descriptor, elf_begin(descriptor, ELF_C_READ_MMAP, nullptr)));
  return elf_kind(file->elf_) == ELF_K_ELF ? std::move(file) : nullptr;
}

bool ElfFile::is_for_same_processor_as(const ElfFile& other) const {
  GElf_Ehdr ours;
  GElf_Ehdr theirs;
  return gelf_getehdr(elf_, &ours) != nullptr && gelf_getehdr(other.elf_, &theirs) != nullptr &&
         ours.e_machine == theirs.e_machine && ours.e_ident[EI_CLASS] == theirs.e_ident[EI_CLASS];
}

std::string_view ElfFile::interpreter() const {
  const std::string_view content = content_of(elf_);
  GElf_Phdr segment;
  for (int index = 0; gelf_getphdr(elf_, index, &segment) != nullptr; ++index) {
    if (segment.p_type != PT_INTERP || segment.p_offset >= content.size()) continue;
    const std::string_view name = content.substr(segment.p_offset, segment.p_filesz);
    return name.substr(0, name.find('\0'));
  }
  return {};
}

std::string_view ElfFile::build_id() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf_, &bytes);
  return size > 0 ? std::string_view(static_cast<const char*>(bytes), static_cast<std::size_t>(size)) : "";
}

bool ElfFile::has_dwarf() const {
  std::size_t names = 0;
  bool found = false;
  if (elf_getshdrstrndx(elf_, &names) != 0) return false;
  for_each_section(elf_, [&](Elf_Scn*, const GElf_Shdr& header) {
    const char* const name = elf_strptr(elf_, names, header.sh_name);
    if (name == nullptr || header.sh_type == SHT_NOBITS) return;
    found = found || std::strcmp(name, ".debug_line") == 0 || std::strcmp(name, ".zdebug_line") == 0;
  });
  return found;
}

void ElfFile::for_each_symbol(const std::function<void(const ElfSymbol&)>& visit) const {
  for_each_section(elf_, [&](Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) return;
    Elf_Data* const data = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int index = 1; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
      const char* const text = elf_strptr(elf_, header.sh_link, symbol.st_name);
      if (text == nullptr || *text == '\0') continue;
      const std::string_view versioned = text;
      visit({.name = versioned.substr(0, versioned.find('@')),
             .address = symbol.st_value,
             .size = symbol.st_size,
             .is_function = GELF_ST_TYPE(symbol.st_info) == STT_FUNC,
             .is_defined = symbol.st_shndx != SHN_UNDEF,
             .is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL,
             .is_weak = GELF_ST_BIND(symbol.st_info) == STB_WEAK});
    }
  });
}

std::unique_ptr<ElfFile> ElfFile::open_debug_file() const {
  const fs::path system_folder = "/usr/lib/debug";
  const std::string_view id = build_id();
  std::vector<fs::path> candidates;
  if (!id.empty()) {
    std::string digits;
    for (const char byte : id) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    candidates.push_back(system_folder / ".build-id" / digits.substr(0, 2) / (digits.substr(2) + ".debug"));
  }
  GElf_Word checksum = 0;
  if (const char* const link = dwelf_elf_gnu_debuglink(elf_, &checksum)) {
    std::error_code error;
    const fs::path folder = fs::weakly_canonical(path_, error).parent_path();
    candidates.insert(candidates.end(),
                      {folder / link, folder / ".debug" / link, system_folder / folder.relative_path() / link});
  }
  for (const fs::path& candidate : candidates) {
    auto file = open(candidate);
    // A debug file from another build would put costs on the wrong lines.
    if (file && file->has_dwarf() && (id.empty() ? checksum_of(file->elf_) == checksum : file->build_id() == id)) {
      return file;
    }
  }
  return nullptr;
}

bool has_debug_information(const std::filesystem::path& binary) {
  const auto file = ElfFile::open(binary);
  return file && (file->has_dwarf() || file->open_debug_file());
}

}  // namespace heaplight::runners::native
