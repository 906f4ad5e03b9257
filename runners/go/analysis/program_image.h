// Reads the tables that Go's runtime itself needs, which are there even without symbols and DWARF.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runners/native/symbols/elf_file.h"

namespace heaplight::runners::go {

struct CompiledFunction {
  std::string_view name;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

/// As reflect.Kind numbers them.
enum class TypeKind : std::uint8_t {
  invalid = 0,
  array = 17,
  channel = 18,
  function = 19,
  map = 21,
  pointer = 22,
  last = 26
};

struct TypeDescriptor {
  std::string_view name;
  TypeKind kind = TypeKind::last;
  std::uint64_t size = 0;
  bool is_comparable = false;
};

/// Addresses are the file's own. Views into it last as long as it does.
class ProgramImage {
 public:
  /// Null unless Go 1.18 or later built it, for amd64.
  static std::unique_ptr<ProgramImage> open(const std::filesystem::path& path);

  [[nodiscard]] bool is_before_go_1_20() const { return is_before_go_1_20_; }
  [[nodiscard]] std::optional<CompiledFunction> function_at(std::uint64_t address) const;
  [[nodiscard]] std::optional<TypeDescriptor> type_at(std::uint64_t address) const;
  /// Nothing if the program could change it.
  [[nodiscard]] std::optional<std::uint64_t> constant_at(std::uint64_t address) const;
  /// From `address` to the end of its segment.
  [[nodiscard]] std::string_view bytes_from(std::uint64_t address) const;

 private:
  struct Segment {
    std::uint64_t address = 0;
    std::string_view bytes;
    std::unique_ptr<std::string> copy;  ///< Of a writable one, to be relocated. `bytes` views it.
  };
  struct Range {
    std::uint64_t start = 0;
    std::uint64_t end = 0;

    [[nodiscard]] bool holds(std::uint64_t address) const { return address >= start && address < end; }
  };

  void load_segments();
  void relocate();
  bool find_module();
  bool read_module(std::string_view module);

  std::unique_ptr<native::ElfFile> file_;
  std::vector<Segment> segments_;
  std::vector<Range> read_only_;
  bool is_before_go_1_20_ = false;
  std::uint64_t text_ = 0;
  Range types_;
  std::uint64_t function_count_ = 0;
  std::string_view functions_;
  std::string_view function_names_;
};

}  // namespace heaplight::runners::go
