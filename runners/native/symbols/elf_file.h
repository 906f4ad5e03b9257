// An executable, library or debug file. Views into it last as long as it does. Not thread-safe.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

struct Elf;

namespace heaplight::runners::native {

struct ElfSymbol {
  std::string_view name;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  bool is_function = false;
  bool is_defined = false;
  bool is_local = false;
  bool is_weak = false;
};

class ElfFile {
 public:
  /// Null if the file cannot be read or is not ELF.
  static std::unique_ptr<ElfFile> open(const std::filesystem::path& path);
  ~ElfFile();
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Elf* handle() const { return elf_; }

  [[nodiscard]] bool is_for_same_processor_as(const ElfFile& other) const;
  /// The dynamic loader that it asks for; empty if it is linked statically.
  [[nodiscard]] std::string_view interpreter() const;
  /// Raw bytes; empty if it has none.
  [[nodiscard]] std::string_view build_id() const;
  [[nodiscard]] bool has_dwarf() const;

  /// Those of the full table and of the dynamic one, so many come twice.
  void for_each_symbol(const std::function<void(const ElfSymbol&)>& visit) const;

  /// The file that its debug information was moved to, by build id or `.gnu_debuglink`; null if none.
  /// Looks on this machine only.
  [[nodiscard]] std::unique_ptr<ElfFile> open_debug_file() const;

 private:
  ElfFile(std::filesystem::path path, int descriptor, Elf* elf);

  std::filesystem::path path_;
  int descriptor_;
  Elf* elf_;
};

/// Whether an executable or library has line tables, in itself or in a separate debug file.
bool has_debug_information(const std::filesystem::path& binary);

}  // namespace heaplight::runners::native
