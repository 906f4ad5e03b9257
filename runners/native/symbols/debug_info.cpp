#include "runners/native/symbols/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <deque>
#include <filesystem>
#include <optional>
#include <unordered_map>
#include <utility>

#include "runners/native/symbols/address_ranges.h"
#include "runners/native/symbols/die_names.h"
#include "runners/native/symbols/die_types.h"

namespace heaplight::runners::native {
namespace {

namespace fs = std::filesystem;

constexpr int max_nesting = 256;

/// Returns the start of the first range, which for a function is its entry.
template <class T>
std::optional<std::uint64_t> add_ranges(Dwarf_Die die, const T& value, AddressRanges<T>& ranges) {
  std::optional<std::uint64_t> first;
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
    // Linkers move the description of code that they discard to address 0 or 1.
    if (start <= 1) continue;
    ranges.add(start, end, value);
    first = first.value_or(start);
  }
  return first;
}

struct Functions {
  AddressRanges<Dwarf_Die> by_address;
  /// By each entry that describes the function, abstract or concrete.
  std::unordered_map<const void*, std::uint64_t> entries;

  void add(Dwarf_Die function) {
    const auto entry = add_ranges(function, function, by_address);
    if (!entry) return;
    entries[function.addr] = *entry;
    for (const unsigned attribute : {DW_AT_abstract_origin, DW_AT_specification}) {
      if (const auto origin = referenced_die(function, attribute)) entries.try_emplace(origin->addr, *entry);
    }
  }
};

struct Calls {
  std::unordered_map<std::uint64_t, Dwarf_Die> by_last_byte;
  std::vector<std::pair<std::uint64_t, Dwarf_Die>> tail_calls;
};

/// DWARF 5 adopted GNU's extension under new names.
void index_calls(Dwarf_Die scope, Calls& calls, int depth = 0) {
  for_each_child(scope, [&](Dwarf_Die child) {
    const int tag = dwarf_tag(&child);
    if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) && depth < max_nesting) {
      index_calls(child, calls, depth + 1);
    }
    if (tag != DW_TAG_call_site && tag != DW_TAG_GNU_call_site) return;
    Dwarf_Attribute attribute;
    Dwarf_Addr address = 0;
    const auto read = [&](unsigned name) {
      return dwarf_formaddr(dwarf_attr(&child, name, &attribute), &address) == 0;
    };
    if (read(DW_AT_call_return_pc) || read(DW_AT_low_pc)) {
      --address;
    } else if (!read(DW_AT_call_pc)) {
      return;
    }
    if (dwarf_hasattr(&child, DW_AT_call_tail_call) != 0 || dwarf_hasattr(&child, DW_AT_GNU_tail_call) != 0) {
      calls.tail_calls.emplace_back(address, child);
    } else {
      calls.by_last_byte[address] = child;
    }
  });
}

/// Most functions are at the top level or in a namespace. GCC nests those of local classes and lambdas.
enum class Search : std::uint8_t { none, namespaces, everywhere };

void index_functions(Dwarf_Die scope, Search search, Functions& functions, int depth = 0) {
  for_each_child(scope, [&](Dwarf_Die child) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_subprogram) functions.add(child);
    const bool may_hold_functions = tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
                                    tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
                                    tag == DW_TAG_union_type || tag == DW_TAG_module;
    if (depth < max_nesting && (tag == DW_TAG_namespace || (search == Search::everywhere && may_hold_functions))) {
      index_functions(child, search, functions, depth + 1);
    }
  });
}

struct Unit {
  Dwarf_Die lines;    ///< The unit in the binary, which has the line table.
  Dwarf_Die entries;  ///< The same, or its other half in a `.dwo` file.
  bool is_opened = false;
  Search searched = Search::none;
  Functions functions;
};

}  // namespace

class DebugInfo::Reader {
 public:
  explicit Reader(const ElfFile& file)
      : dwarf_(dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr), &dwarf_end), types_(dwarf_.get(), names_) {
    // Not from `.debug_aranges`: clang writes none.
    Dwarf_CU* unit = nullptr;
    Dwarf_Die die;
    while (dwarf_ && dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &die, nullptr) == 0) {
      add_ranges(die, &units_.emplace_back(Unit{die, die}), unit_ranges_);
    }
  }

  std::vector<SourceFrame> frames_at(std::uint64_t address) {
    std::vector<SourceFrame> frames(1);
    Unit* const* const found = unit_ranges_.find(address);
    if (found == nullptr) return frames;
    Unit& unit = **found;

    if (const Dwarf_Die* const outermost = function_at(unit, address)) {
      frames.back().function = describe(*outermost);
      for (std::optional<Dwarf_Die> scope = *outermost; (scope = inlined_call_at(*scope, address));) {
        const SourceFunction* const function = describe(*scope);
        if (function == nullptr) continue;
        frames.back().position = position_of(*scope, DW_AT_call_file, DW_AT_call_line, DW_AT_call_column);
        frames.push_back({function});
      }
    }
    if (Dwarf_Line* const row = dwarf_getsrc_die(&unit.lines, address)) {
      int line = 0;
      int column = 0;
      dwarf_lineno(row, &line);
      dwarf_linecol(row, &column);
      frames.back().position = {path_of(dwarf_linesrc(row, nullptr, nullptr), unit.lines),
                                static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(column)};
    }
    return frames;
  }

  CallTarget target_of(std::uint64_t address) {
    const auto [unit, calls] = calls_in_function_at(address);
    if (calls == nullptr) return {};
    const auto call = calls->by_last_byte.find(address);
    return call != calls->by_last_byte.end() ? target_of(call->second, *unit) : CallTarget{};
  }

  std::vector<CallSite> tail_calls_from(std::uint64_t address) {
    std::vector<CallSite> sites;
    if (const auto [unit, calls] = calls_in_function_at(address); calls != nullptr) {
      for (const auto& [jump, die] : calls->tail_calls) sites.push_back({jump, target_of(die, *unit)});
    }
    return sites;
  }

  template <class Result, class Find>
  Result find_types(const SourceFunction& function, Find find) {
    const auto origin = origins_.find(&function);
    return origin != origins_.end() ? find(types_, origin->second) : Result{};
  }

  bool missed_split_file = false;

 private:
  std::pair<const Unit*, const Calls*> calls_in_function_at(std::uint64_t address) {
    Unit* const* const unit = unit_ranges_.find(address);
    const Dwarf_Die* const function = unit != nullptr ? function_at(**unit, address) : nullptr;
    if (function == nullptr) return {};
    const auto [entry, is_new] = calls_.try_emplace(function->addr);
    if (is_new) index_calls(*function, entry->second);
    return {*unit, &entry->second};
  }

  CallTarget target_of(Dwarf_Die call, const Unit& unit) {
    auto callee = referenced_die(call, DW_AT_call_origin);
    if (!callee) callee = referenced_die(call, DW_AT_abstract_origin);
    if (!callee) return {};
    CallTarget target{describe(*callee), linkage_name(*callee)};
    // Several files may have a local function of this name.
    if (target.symbol.empty() && dwarf_hasattr_integrate(&*callee, DW_AT_external) != 0) {
      target.symbol = text_attribute(*callee, DW_AT_name);
    }
    const auto& entries = unit.functions.entries;
    if (const auto found = entries.find(callee->addr); found != entries.end()) target.entry = found->second;
    return target;
  }

  const Dwarf_Die* function_at(Unit& unit, std::uint64_t address) {
    if (!unit.is_opened) {
      unit.is_opened = true;
      std::uint8_t type = 0;
      Dwarf_Die split{};
      dwarf_cu_info(unit.lines.cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr);
      if (type == DW_UT_skeleton && split.addr == nullptr) missed_split_file = true;
      if (type == DW_UT_skeleton && split.addr != nullptr) {
        unit.entries = split;
        skeletons_[split.cu] = unit.lines;
      }
    }
    while (unit.functions.by_address.find(address) == nullptr && unit.searched != Search::everywhere) {
      unit.searched = unit.searched == Search::none ? Search::namespaces : Search::everywhere;
      unit.functions = {};
      index_functions(unit.entries, unit.searched, unit.functions);
    }
    return unit.functions.by_address.find(address);
  }

  /// The inlined call directly within `scope` that holds `address`.
  std::optional<Dwarf_Die> inlined_call_at(Dwarf_Die scope, std::uint64_t address) {
    const auto [entry, is_new] = inlined_calls_.try_emplace(scope.addr);
    if (is_new) index_inlined_calls(scope, entry->second);
    const Dwarf_Die* const inner = entry->second.find(address);
    return inner != nullptr ? std::optional(*inner) : std::nullopt;
  }

  /// Blocks are looked through, since compilers do not always give them ranges that cover their content.
  static void index_inlined_calls(Dwarf_Die scope, AddressRanges<Dwarf_Die>& calls, int depth = 0) {
    for_each_child(scope, [&](Dwarf_Die child) {
      const int tag = dwarf_tag(&child);
      if (tag == DW_TAG_inlined_subroutine) add_ranges(child, child, calls);
      if (tag == DW_TAG_lexical_block && depth < max_nesting) index_inlined_calls(child, calls, depth + 1);
    });
  }

  const SourceFunction* describe(Dwarf_Die die) {
    const Dwarf_Die origin = referenced_die(die, DW_AT_abstract_origin).value_or(die);
    const auto [entry, is_new] = functions_.try_emplace(origin.addr);
    if (is_new) {
      origins_[&entry->second] = origin;
      entry->second = {names_.function_name(origin),
                       position_of(origin, DW_AT_decl_file, DW_AT_decl_line, DW_AT_decl_column),
                       is_implicit_copy(origin)};
    }
    return entry->second.name.qualified.empty() ? nullptr : &entry->second;
  }

  SourcePosition position_of(Dwarf_Die die, unsigned file, unsigned line, unsigned column) {
    SourcePosition position{.line = static_cast<std::uint32_t>(number_attribute(die, line)),
                            .column = static_cast<std::uint32_t>(number_attribute(die, column))};
    // The number is an index into the files of the unit that has the attribute, which may be another.
    Dwarf_Attribute attribute;
    Dwarf_Word index = 0;
    if (dwarf_formudata(dwarf_attr_integrate(&die, file, &attribute), &index) != 0) return position;
    Dwarf_Die unit = unit_with_lines(attribute.cu);
    if (Dwarf_Files* files = nullptr; unit.addr != nullptr && dwarf_getsrcfiles(&unit, &files, nullptr) == 0) {
      position.file = path_of(dwarf_filesrc(files, index, nullptr, nullptr), unit);
    }
    return position;
  }

  Dwarf_Die unit_with_lines(Dwarf_CU* unit) const {
    if (const auto skeleton = skeletons_.find(unit); skeleton != skeletons_.end()) return skeleton->second;
    Dwarf_Die own{};
    dwarf_cu_info(unit, nullptr, nullptr, &own, nullptr, nullptr, nullptr, nullptr);
    return own;
  }

  std::string path_of(const char* name, Dwarf_Die unit) {
    if (name == nullptr) return {};
    const auto [entry, is_new] = paths_.try_emplace(name);
    if (is_new) {
      Dwarf_Attribute attribute;
      const char* const folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
      const fs::path path = fs::path(folder != nullptr && *folder == '/' ? folder : "") / name;
      const fs::path tidy = path.lexically_normal();
      // After a symbolic link, ".." does not lead where it seems to.
      std::error_code error;
      const bool is_misled = tidy != path && fs::exists(path, error) && !fs::equivalent(path, tidy, error);
      entry->second = is_misled ? fs::weakly_canonical(path, error) : tidy;
    }
    return entry->second;
  }

  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf_;
  std::deque<Unit> units_;
  AddressRanges<Unit*> unit_ranges_;
  std::unordered_map<const Dwarf_CU*, Dwarf_Die> skeletons_;
  DieNames names_;
  DieTypes types_;
  std::unordered_map<const SourceFunction*, Dwarf_Die> origins_;
  // Keyed by the address of libdw's data, which is unique across split files too.
  std::unordered_map<const void*, AddressRanges<Dwarf_Die>> inlined_calls_;
  std::unordered_map<const void*, Calls> calls_;
  std::unordered_map<const void*, SourceFunction> functions_;
  std::unordered_map<const void*, std::string> paths_;
};

DebugInfo::DebugInfo(const ElfFile& file) : reader_(std::make_unique<Reader>(file)) {}
DebugInfo::~DebugInfo() = default;

std::vector<SourceFrame> DebugInfo::frames_at(std::uint64_t address) { return reader_->frames_at(address); }

CallTarget DebugInfo::target_of(std::uint64_t address) { return reader_->target_of(address); }

std::vector<CallSite> DebugInfo::tail_calls_from(std::uint64_t address) { return reader_->tail_calls_from(address); }

std::optional<SourceType> DebugInfo::pointee_of_result(const SourceFunction& function) {
  return reader_->find_types<std::optional<SourceType>>(
      function, [&](DieTypes& types, Dwarf_Die die) { return types.pointee_of_result(die); });
}

std::optional<SourceType> DebugInfo::first_template_argument(const SourceFunction& function) {
  return reader_->find_types<std::optional<SourceType>>(
      function, [&](DieTypes& types, Dwarf_Die die) { return types.first_template_argument(die); });
}

std::vector<SourceType> DebugInfo::types_named(const WrittenName& name, const SourceFunction& function) {
  return reader_->find_types<std::vector<SourceType>>(
      function, [&](DieTypes& types, Dwarf_Die die) { return types.types_named(name, die); });
}

bool DebugInfo::missed_split_file() const { return reader_->missed_split_file; }

}  // namespace heaplight::runners::native
