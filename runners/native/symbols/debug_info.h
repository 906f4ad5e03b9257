// Finds an instruction's lines and inlined functions in DWARF. It reads only the units that it is asked
// about, so a large binary costs little. Not thread-safe.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runners/native/symbols/elf_file.h"
#include "runners/native/symbols/source_frame.h"

namespace heaplight::runners::native {

class DebugInfo {
 public:
  /// `file` must outlive this.
  explicit DebugInfo(const ElfFile& file);
  ~DebugInfo();
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;

  /// The function that holds `address`, then those inlined into it. Never empty; a frame whose function
  /// is not described has a null one.
  std::vector<SourceFrame> frames_at(std::uint64_t address);

  /// `address` is the last byte of a call instruction.
  CallTarget target_of(std::uint64_t address);
  /// Those in the function that holds `address`.
  std::vector<CallSite> tail_calls_from(std::uint64_t address);

  // As in DieTypes. They give nothing for a function that did not come from here.
  std::optional<SourceType> pointee_of_result(const SourceFunction& function);
  std::optional<SourceType> first_template_argument(const SourceFunction& function);
  std::vector<SourceType> types_named(const WrittenName& name, const SourceFunction& function);

  /// Whether an address was in a unit whose split DWARF (`.dwo`) file is gone.
  [[nodiscard]] bool missed_split_file() const;

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace heaplight::runners::native
