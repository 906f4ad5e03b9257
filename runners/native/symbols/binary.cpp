#include "runners/native/symbols/binary.h"

#include <fmt/format.h>

#include <filesystem>
#include <tuple>
#include <utility>

namespace heaplight::runners::native {
namespace {

Binary::Kind kind_of(const std::string& file_name) {
  const std::string stem = file_name.substr(0, file_name.find(".so"));
  if (stem == "libheaplight_agent") return Binary::Kind::agent;
  if (stem.starts_with("ld-linux") || stem.starts_with("ld-2.")) return Binary::Kind::loader;
  if (stem == "libstdc++" || stem == "libc++" || stem == "libc++abi") return Binary::Kind::cpp_runtime;
  for (const std::string_view name : {"libc", "libm", "libpthread", "libdl", "librt", "libgcc_s", "linux-vdso"}) {
    if (stem == name) return Binary::Kind::c_runtime;
  }
  return Binary::Kind::other;
}

/// Of several names for one function, the public one: `fopen` before `_IO_new_fopen`.
bool is_better_name(const ElfSymbol& one, const ElfSymbol& other) {
  const auto rank = [](const ElfSymbol& symbol) {
    return std::tuple(symbol.is_local, symbol.name.find_first_not_of('_'), symbol.name.size(), symbol.name);
  };
  return rank(one) < rank(other);
}

}  // namespace

Binary::Binary(std::string path, std::string_view build_id)
    : path_(std::move(path)),
      build_id_(build_id),
      kind_(kind_of(std::filesystem::path(path_).filename())),
      file_(path_.starts_with('/') ? ElfFile::open(path_) : nullptr) {
  if (file_ && !build_id.empty() && file_->build_id() != build_id) file_.reset();
  if (!file_) return;
  if (!file_->has_dwarf()) debug_file_ = file_->open_debug_file();
  // Unpacking the runtime's debug information takes longer than most tests, for lines that nobody can edit.
  if (kind_ == Kind::other) dwarf_file_ = file_->has_dwarf() ? file_.get() : debug_file_.get();
}

Binary::Symbols Binary::symbols() {
  const std::scoped_lock lock(mutex_);
  if (!file_) return Symbols::file_gone;
  if (dwarf_file_ == nullptr) return Symbols::no_debug_information;
  return debug_info_ && debug_info_->missed_split_file() ? Symbols::no_split_file : Symbols::complete;
}

const std::vector<SourceFrame>& Binary::frames_at(std::uint64_t address) {
  const std::scoped_lock lock(mutex_);
  std::vector<SourceFrame>& frames = frames_[address];
  if (!frames.empty()) return frames;
  frames = debug_info() != nullptr ? debug_info_->frames_at(address) : std::vector<SourceFrame>(1);
  if (frames.front().function == nullptr) frames.front().function = function_from_symbols(address);
  return frames;
}

template <class Method, class... Arguments>
auto Binary::ask_debug_info(Method method, const Arguments&... arguments) {
  const std::scoped_lock lock(mutex_);
  using Result = std::invoke_result_t<Method, DebugInfo&, const Arguments&...>;
  return debug_info() != nullptr ? std::invoke(method, *debug_info_, arguments...) : Result{};
}

CallTarget Binary::target_of(std::uint64_t address) { return ask_debug_info(&DebugInfo::target_of, address); }

std::vector<CallSite> Binary::tail_calls_from(std::uint64_t address) {
  return ask_debug_info(&DebugInfo::tail_calls_from, address);
}

std::optional<SourceType> Binary::pointee_of_result(const SourceFunction& function) {
  return ask_debug_info(&DebugInfo::pointee_of_result, function);
}

std::optional<SourceType> Binary::first_template_argument(const SourceFunction& function) {
  return ask_debug_info(&DebugInfo::first_template_argument, function);
}

std::vector<SourceType> Binary::types_named(const WrittenName& name, const SourceFunction& function) {
  return ask_debug_info(&DebugInfo::types_named, name, function);
}

std::optional<std::uint64_t> Binary::entry_of(const CallTarget& target) {
  if (target.entry || target.symbol.empty()) return target.entry;
  const std::scoped_lock lock(mutex_);
  if (!entries_) {
    entries_.emplace();
    visit_symbols([&](const ElfSymbol& symbol) {
      if (!symbol.is_function || !symbol.is_defined) return;
      const auto [entry, is_new] = entries_->try_emplace(symbol.name, symbol.address);
      if (!is_new && !symbol.is_local) entry->second = symbol.address;
    });
  }
  const auto found = entries_->find(target.symbol);
  return found != entries_->end() ? std::optional(found->second) : std::nullopt;
}

DebugInfo* Binary::debug_info() {
  if (dwarf_file_ != nullptr && !debug_info_) debug_info_.emplace(*dwarf_file_);
  return debug_info_ ? &*debug_info_ : nullptr;
}

void Binary::for_each_symbol(const std::function<void(const ElfSymbol&)>& visit) {
  const std::scoped_lock lock(mutex_);
  visit_symbols(visit);
}

void Binary::visit_symbols(const std::function<void(const ElfSymbol&)>& visit) const {
  if (file_) file_->for_each_symbol(visit);
  if (debug_file_) debug_file_->for_each_symbol(visit);
}

const SourceFunction* Binary::function_from_symbols(std::uint64_t address) {
  if (!function_symbols_) {
    function_symbols_.emplace();
    visit_symbols([&](const ElfSymbol& symbol) {
      if (!symbol.is_function || !symbol.is_defined) return;
      function_symbols_->add(symbol.address, symbol.address + symbol.size, symbol);
    });
  }
  const ElfSymbol* best = nullptr;
  function_symbols_->visit_at(address, [&](const ElfSymbol& symbol) {
    if (best != nullptr && symbol.address != best->address) return true;
    if (best == nullptr || is_better_name(symbol, *best)) best = &symbol;
    return false;
  });
  const std::string symbol = best != nullptr
                                 ? std::string(best->name)
                                 : fmt::format("{}+{:#x}", std::filesystem::path(path_).filename().string(), address);
  const auto [entry, is_new] = symbol_functions_.try_emplace(symbol);
  if (is_new) entry->second.name = name_of_symbol(symbol);
  return &entry->second;
}

Binary& Binaries::get(const std::string& path, const std::string& build_id) {
  const std::scoped_lock lock(mutex_);
  return binaries_.try_emplace({path, build_id}, path, build_id).first->second;
}

}  // namespace heaplight::runners::native
