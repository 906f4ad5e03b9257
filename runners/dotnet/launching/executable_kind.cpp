#include "runners/dotnet/launching/executable_kind.h"

#include <fcntl.h>
#include <gelf.h>

#include <memory>
#include <string_view>

#include "runners/process/descriptor.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {
namespace {

/// The start of the mark by which the SDK finds the place, in a host's data, that says where its bundle is.
constexpr std::string_view bundle_mark = "\x8b\x12\x02\xb9\x6a\x61\x20\x38\x72\x7b\x93\x02\x14\xd7\xa0\x32";

}  // namespace

ExecutableKind kind_of_executable(const std::filesystem::path& file) {
  const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(descriptor.get(), ELF_C_READ_MMAP, nullptr), elf_end);
  std::size_t names = 0;
  if (!elf || elf_getshdrstrndx(elf.get(), &names) != 0) return ExecutableKind::other;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    const char* name =
        gelf_getshdr(section, &header) != nullptr ? elf_strptr(elf.get(), names, header.sh_name) : nullptr;
    if (name == nullptr) continue;
    if (std::string_view(name) == "__managedcode") return ExecutableKind::native_aot;
    const Elf_Data* data = std::string_view(name) == ".data" ? elf_rawdata(section, nullptr) : nullptr;
    if (data != nullptr && data->d_buf != nullptr &&
        contains({static_cast<const char*>(data->d_buf), data->d_size}, bundle_mark)) {
      return ExecutableKind::app_host;
    }
  }
  return ExecutableKind::other;
}

}  // namespace heaplight::runners::dotnet
