#include "runners/native/agent/loaded_module.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "runners/counting/agent/pages.h"

namespace heaplight::agent {
namespace {

std::span<const std::uint8_t> find_build_id(const std::uint8_t* notes, std::size_t size, std::size_t alignment) {
  const auto padded = [&](std::size_t length) { return (length + alignment - 1) / alignment * alignment; };
  for (std::size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= size;) {
    const auto* const note = reinterpret_cast<const ElfW(Nhdr)*>(notes + offset);
    const std::size_t content = padded(offset + sizeof *note + note->n_namesz);
    if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && std::memcmp(note + 1, "GNU", 4) == 0) {
      return {notes + content, note->n_descsz};
    }
    offset = padded(content + note->n_descsz);
  }
  return {};
}

/// The kernel's name for the file mapped at `address`. The loader's may be empty, relative to a folder
/// that the program has since left, or a link.
bool copy_mapped_path(std::uintptr_t address, std::span<char> path) {
  const long maps = syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (maps < 0) return false;
  std::array<char, 1100> line;
  std::array<char, 1024> chunk;
  std::size_t length = 0;
  bool found = false;
  for (long size = 0; !found && (size = syscall(SYS_read, maps, chunk.data(), chunk.size())) > 0;) {
    for (const char letter : std::span(chunk.data(), static_cast<std::size_t>(size))) {
      if (letter != '\n') {
        if (length + 1 < line.size()) line[length++] = letter;
        continue;
      }
      line[length] = '\0';
      length = 0;
      char* rest = nullptr;
      if (std::strtoull(line.data(), &rest, 16) > address || std::strtoull(rest + 1, &rest, 16) <= address) continue;
      if (const char* name = std::strchr(rest, '/')) {
        std::strncpy(path.data(), name, path.size() - 1);
        found = true;
        break;
      }
    }
  }
  syscall(SYS_close, maps);
  return found;
}

}  // namespace

#if __GLIBC_PREREQ(2, 35)
std::optional<dl_phdr_info> find_module_without_lock(std::uintptr_t address) {
  dl_find_object found;
  if (_dl_find_object(reinterpret_cast<void*>(address), &found) != 0) return std::nullopt;
  dl_phdr_info info{.dlpi_addr = found.dlfo_link_map->l_addr, .dlpi_name = found.dlfo_link_map->l_name};
  const auto* const start = static_cast<const char*>(found.dlfo_map_start);
  if (std::memcmp(start, ELFMAG, SELFMAG) == 0) {
    const auto* const header = reinterpret_cast<const ElfW(Ehdr)*>(start);
    info.dlpi_phdr = reinterpret_cast<const ElfW(Phdr)*>(start + header->e_phoff);
    info.dlpi_phnum = header->e_phnum;
    // Tools that rewrite a library may move its segment table to where the offset does not lead.
    if (header->e_phoff == sizeof *header) return info;
  }
  if (*info.dlpi_name != '\0') return std::nullopt;
  info.dlpi_phdr = reinterpret_cast<const ElfW(Phdr)*>(getauxval(AT_PHDR));
  info.dlpi_phnum = static_cast<ElfW(Half)>(getauxval(AT_PHNUM));
  return info;
}

bool is_generated_code(std::uintptr_t address) {
  dl_find_object found;
  return _dl_find_object(reinterpret_cast<void*>(address), &found) != 0;
}
#else
std::optional<dl_phdr_info> find_module_without_lock(std::uintptr_t) { return std::nullopt; }
bool is_generated_code(std::uintptr_t) { return false; }
#endif

LoadedModule::LoadedModule(const dl_phdr_info& info) : info_(info) {
  for (const auto& segment : segments()) {
    const std::uintptr_t address = info.dlpi_addr + segment.p_vaddr;
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(address);
    if (segment.p_type == PT_LOAD) {
      start_ = std::min(start_, address);
      end_ = std::max(end_, address + segment.p_memsz);
    } else if (segment.p_type == PT_GNU_EH_FRAME) {
      eh_frame_header_ = bytes;
    } else if (segment.p_type == PT_NOTE && build_id_.empty()) {
      build_id_ = find_build_id(bytes, segment.p_memsz, segment.p_align == 8 ? 8 : 4);
    }
  }
}

std::uint64_t LoadedModule::identity() const {
  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t value) { hash = ((hash ^ value) + (hash >> 29)) * 0x9E3779B97F4A7C15U; };
  mix(start_);
  mix(end_);
  mix(reinterpret_cast<std::uintptr_t>(eh_frame_header_));
  for (const char letter : std::string_view(info_.dlpi_name)) mix(static_cast<unsigned char>(letter));
  for (const std::uint8_t byte : build_id_) mix(byte);
  return hash;
}

std::optional<int> LoadedModule::protection_at(std::uintptr_t address) const {
  const auto page_mask = ~static_cast<std::uintptr_t>(getpagesize() - 1);
  std::optional<int> protection;
  for (const auto& segment : segments()) {
    const std::uintptr_t first = info_.dlpi_addr + segment.p_vaddr;
    const std::uintptr_t last = first + segment.p_memsz;
    // The loader protects only the whole pages of this segment.
    if (segment.p_type == PT_GNU_RELRO && address >= (first & page_mask) && address < (last & page_mask)) {
      return PROT_READ;
    }
    if (segment.p_type == PT_LOAD && address >= first && address < last) {
      protection = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                   ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
    }
  }
  return protection;
}

void LoadedModule::describe(shared::Module& module) const {
  const KeepErrno keep;
  module.load_bias = info_.dlpi_addr;
  module.build_id_size = std::min(build_id_.size(), module.build_id.size());
  std::copy_n(build_id_.begin(), module.build_id_size, module.build_id.begin());

  const std::string_view name = info_.dlpi_name;
  const bool is_plain = (name.starts_with('/') && !name.starts_with("/proc/")) || name.starts_with("linux-vdso");
  if (is_plain || !copy_mapped_path(start_, module.path)) {
    std::strncpy(module.path.data(), info_.dlpi_name, module.path.size() - 1);
  }
}

}  // namespace heaplight::agent
