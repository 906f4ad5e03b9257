// An executable or library that a process has loaded, with whatever symbols can be found for it.
// Any thread may call it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runners/native/symbols/address_ranges.h"
#include "runners/native/symbols/debug_info.h"
#include "runners/native/symbols/elf_file.h"
#include "runners/native/symbols/source_frame.h"

namespace heaplight::runners::native {

class Binary {
 public:
  enum class Kind : std::uint8_t { other, loader, cpp_runtime, c_runtime, agent };
  enum class Symbols : std::uint8_t { complete, no_split_file, no_debug_information, file_gone };

  /// A file with another build id than the given one counts as gone.
  Binary(std::string path, std::string_view build_id);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& build_id() const { return build_id_; }
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool has_dwarf() const { return dwarf_file_ != nullptr; }
  [[nodiscard]] Symbols symbols();

  /// The function that holds `address`, then those inlined into it. Never empty, and each has a function.
  /// The result lasts as long as this object.
  const std::vector<SourceFrame>& frames_at(std::uint64_t address);

  // As in DebugInfo.
  CallTarget target_of(std::uint64_t address);
  std::vector<CallSite> tail_calls_from(std::uint64_t address);
  std::optional<SourceType> pointee_of_result(const SourceFunction& function);
  std::optional<SourceType> first_template_argument(const SourceFunction& function);
  std::vector<SourceType> types_named(const WrittenName& name, const SourceFunction& function);

  /// Where the target's code starts, if that is in this binary.
  std::optional<std::uint64_t> entry_of(const CallTarget& target);

  void for_each_symbol(const std::function<void(const ElfSymbol&)>& visit);

 private:
  /// Null if there is none.
  DebugInfo* debug_info();
  template <class Method, class... Arguments>
  auto ask_debug_info(Method method, const Arguments&... arguments);
  void visit_symbols(const std::function<void(const ElfSymbol&)>& visit) const;
  const SourceFunction* function_from_symbols(std::uint64_t address);

  std::string path_;
  std::string build_id_;
  Kind kind_;
  std::unique_ptr<ElfFile> file_;
  std::unique_ptr<ElfFile> debug_file_;
  const ElfFile* dwarf_file_ = nullptr;

  std::mutex mutex_;
  std::optional<DebugInfo> debug_info_;
  std::optional<AddressRanges<ElfSymbol>> function_symbols_;
  std::optional<std::unordered_map<std::string_view, std::uint64_t>> entries_;
  std::unordered_map<std::string, SourceFunction> symbol_functions_;
  std::unordered_map<std::uint64_t, std::vector<SourceFrame>> frames_;
};

/// Opens each binary once for all the processes of a run. Any thread may call it.
class Binaries {
 public:
  Binary& get(const std::string& path, const std::string& build_id);

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Binary> binaries_;
};

}  // namespace heaplight::runners::native
