#include "runners/native/symbols/source_files.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

#include <optional>
#include <vector>

#include "runners/text/words.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;

void add_source_files(const ElfFile& binary, std::set<std::string>& names) {
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin_elf(binary.handle(), DWARF_C_READ, nullptr),
                                                           &dwarf_end);
  Dwarf_Die die{};
  for (Dwarf_CU* unit = nullptr;
       dwarf && dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &die, nullptr) == 0;) {
    Dwarf_Files* files = nullptr;
    std::size_t count = 0;
    if (dwarf_getsrcfiles(&die, &files, &count) != 0) continue;
    Dwarf_Attribute attribute;
    const char* const folder = dwarf_formstring(dwarf_attr(&die, DW_AT_comp_dir, &attribute));
    for (std::size_t index = 0; index < count; ++index) {
      if (const char* const name = dwarf_filesrc(files, index, nullptr, nullptr))
        names.insert(fs::path(folder != nullptr && *folder == '/' ? folder : "") / name);
    }
  }
}

/// The texts of the dynamic section's entries with this tag.
std::vector<std::string> dynamic_entries(const ElfFile& binary, std::int64_t tag) {
  std::vector<std::string> texts;
  Elf* const elf = binary.handle();
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNAMIC) continue;
    Elf_Data* const data = elf_getdata(section, nullptr);
    GElf_Dyn entry;
    for (int index = 0; gelf_getdyn(data, index, &entry) != nullptr; ++index) {
      const char* const text = entry.d_tag == tag ? elf_strptr(elf, header.sh_link, entry.d_un.d_val) : nullptr;
      if (text != nullptr) texts.emplace_back(text);
    }
  }
  return texts;
}

/// Where its libraries may be. Those of the system are found without a run path, and nobody edits them.
std::vector<fs::path> library_candidates(const ElfFile& binary) {
  const fs::path origin = binary.path().parent_path();
  std::vector<fs::path> folders = {origin};
  for (const std::int64_t tag : {DT_RPATH, DT_RUNPATH}) {
    for (const std::string& list : dynamic_entries(binary, tag)) {
      for (std::string folder : split(list, ":")) {
        for (const std::string_view variable : {"$ORIGIN", "${ORIGIN}"}) {
          if (folder.starts_with(variable)) folder.replace(0, variable.size(), origin);
        }
        folders.emplace_back(folder);
      }
    }
  }
  std::vector<fs::path> candidates;
  for (const std::string& name : dynamic_entries(binary, DT_NEEDED)) {
    for (const fs::path& folder : folders) candidates.push_back(folder / name);
  }
  return candidates;
}

/// Bazel's compilers take /proc/self/cwd for their folder, or else see …/execroot/NAME, often in a sandbox that is
/// gone.
std::optional<std::string> within_execution_root(const std::string& file) {
  constexpr std::string_view own_folder = "/proc/self/cwd/";
  constexpr std::string_view roots = "/execroot/";
  if (file.starts_with(own_folder)) return file.substr(own_folder.size());
  const std::size_t root = file.find(roots);
  const std::size_t slash = root == std::string::npos ? root : file.find('/', root + roots.size());
  return slash == std::string::npos ? std::nullopt : std::optional(file.substr(slash + 1));
}

}  // namespace

std::set<std::string> source_files_of(const fs::path& executable) {
  std::set<std::string> names;
  std::set<fs::path> seen;
  for (std::vector<fs::path> unread = {executable}; !unread.empty();) {
    std::error_code error;
    const fs::path path = fs::canonical(unread.back(), error);
    unread.pop_back();
    const auto binary = !error && seen.insert(path).second ? ElfFile::open(path) : nullptr;
    if (!binary) continue;
    const auto debug_file = binary->has_dwarf() ? nullptr : binary->open_debug_file();
    add_source_files(debug_file ? *debug_file : *binary, names);
    std::ranges::move(library_candidates(*binary), std::back_inserter(unread));
  }
  return names;
}

std::string locate_source(const std::string& file, const fs::path& project_root) {
  const std::optional<std::string> within = within_execution_root(file);
  const std::string& relative = within ? *within : file;
  if (relative.empty() || relative.starts_with('/')) return file;

  std::error_code error;
  // What Bazel fetched or generated is outside the project, behind the links that it leaves there.
  if (relative.starts_with("external/") || relative.starts_with("bazel-out/")) {
    const fs::path outputs = fs::canonical(project_root / "bazel-out", error);
    for (const fs::path& root : {outputs.parent_path(), outputs.parent_path().parent_path().parent_path()}) {
      if (!outputs.empty() && fs::exists(root / relative, error)) return fs::weakly_canonical(root / relative, error);
    }
  }
  const fs::path in_project = (project_root / relative).lexically_normal();
  if (fs::exists(in_project, error)) return within ? fs::absolute(in_project, error) : in_project;
  // Whoever opened that path would be led to a folder of their own.
  return file.starts_with("/proc/self/") ? relative : file;
}

}  // namespace heaplight::runners::native
