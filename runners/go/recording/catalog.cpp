#include "runners/go/recording/catalog.h"

#include <elf.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "protocol/run.pb.h"
#include "runners/emitting/definitions.h"
#include "runners/go/analysis/allocated_types.h"
#include "runners/go/recording/code_roles.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;

struct Place {
  std::string function = "[unknown]";
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t function_line = 0;
  bool is_inlined = false;
  Role role = Role::library;
  std::map<std::uint64_t, std::uint32_t> frames;  ///< By the address of the call.
};

/// As the file numbers it; 0 unless the file may be loaded anywhere.
std::uint64_t movable_entry_of(const fs::path& executable) {
  Elf64_Ehdr header{};
  std::ifstream(executable, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  return header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_type == ET_DYN ? header.e_entry : 0;
}

}  // namespace

struct Catalog::State {
  fs::path executable;
  Scope scope;
  CodeRoles roles;
  AllocatedTypes allocated_types{executable};
  std::uint64_t load_offset = 0;

  std::unordered_map<std::uint64_t, Place> places;
  std::map<std::string, std::pair<std::uint32_t, std::string>> functions_by_name;  ///< Each one's id and file.
  std::map<std::string, std::uint32_t> type_ids;
  Definitions definitions;

  LinesByFile allocating_lines;
  std::set<std::string> older_goroutines, allocating_older_goroutines;
  bool has_cut_stacks = false;
  bool has_tiny_blocks = false;

  const std::pair<std::uint32_t, std::string>& function_of(const Place& place) {
    const auto [entry, is_new] = functions_by_name.try_emplace(place.function, 0, place.file);
    if (is_new) {
      records::Function record;
      record.set_name(place.function);
      record.set_module(executable.string());
      record.set_file(place.file);
      record.set_line(place.function_line);
      record.set_is_system(place.role != Role::user);
      record.set_is_native(place.role == Role::runtime || place.role == Role::housekeeping);
      entry->second.first = definitions.add(std::move(record));
    }
    return entry->second;
  }

  std::uint32_t frame_of(Place& place, std::uint64_t call) {
    const auto [entry, is_new] = place.frames.try_emplace(call);
    if (!is_new) return entry->second;
    const auto& [function, file] = function_of(place);
    records::Frame record;
    record.set_function(function);
    if (place.file != file) record.set_file(place.file);
    record.set_line(place.line);
    record.set_address(call);
    record.set_is_inlined(place.is_inlined);
    return entry->second = definitions.add(std::move(record));
  }

  std::uint32_t type_of(std::span<const std::uint64_t> stack, std::uint64_t block_bytes) {
    const auto type = allocated_types.type_at(stack, block_bytes);
    if (!type) return 0;
    const auto [entry, is_new] = type_ids.try_emplace(type->name);
    if (is_new) {
      records::Type record;
      record.set_name(type->name);
      record.set_kind(type->is_array ? records::Type::VALUE_ARRAY : records::Type::VALUE);
      record.set_module(executable.string());
      entry->second = definitions.add(std::move(record));
    }
    return entry->second;
  }

  [[nodiscard]] bool counts(std::span<Place* const> stack) const {
    std::vector<Role> stack_roles;
    stack_roles.reserve(stack.size());
    for (const Place* place : stack) stack_roles.push_back(place->role);
    if (scope == Scope::test) return is_the_tests_own(stack_roles);
    return std::ranges::count(stack_roles, Role::agent) == 0;
  }

  void remember_lines(std::span<Place* const> stack) {
    for (const Place* place : stack) {
      if (place->role == Role::user) allocating_lines[place->file].insert(static_cast<int>(place->line));
      if (!place->is_inlined) break;
    }
  }
};

Catalog::Catalog(const fs::path& executable, const BuildSetup& setup, Scope scope)
    : state_(new State{executable, scope, CodeRoles(setup)}) {}

Catalog::~Catalog() = default;

bool Catalog::knows_types() const { return state_->allocated_types.is_readable(); }

void Catalog::hear_start(Message started) {
  const std::uint64_t entry = started.word();
  const std::uint64_t entry_in_file = movable_entry_of(state_->executable);
  if (entry != 0 && entry_in_file != 0) state_->load_offset = entry - entry_in_file;
  state_->roles.learn_root_from(started.text());
}

void Catalog::hear_place(Message place) {
  const auto [entry, is_new] = state_->places.try_emplace(place.word());
  if (!is_new) return;
  Place& heard = entry->second;
  heard.line = static_cast<std::uint32_t>(place.word());
  heard.function_line = static_cast<std::uint32_t>(place.word());
  heard.is_inlined = place.word() != 0;
  if (const std::string_view function = place.text(); !function.empty()) heard.function = function;
  const std::string_view file = place.text();
  heard.role = state_->roles.role_of(heard.function, file);
  heard.file = state_->roles.located(file);
}

void Catalog::hear_older_goroutine(Message goroutine) { state_->older_goroutines.emplace(goroutine.text()); }

std::uint32_t Catalog::site_of(std::span<const std::uint64_t> stack, std::uint64_t block_bytes) {
  constexpr std::uint64_t tiny_block_bytes = 16;
  constexpr std::size_t deepest_old_stack = 32;
  State& state = *state_;
  std::vector<Place*> places;
  std::vector<std::uint64_t> addresses, calls;
  for (const std::uint64_t address : stack) {
    // The runtime gives a function that another was inlined into an address of its own, where no call is.
    const bool shares_call = !places.empty() && places.back()->is_inlined;
    addresses.push_back(address - state.load_offset);
    calls.push_back(shares_call ? calls.back() : addresses.back() - 1);
    places.push_back(&state.places[address]);
  }
  if (!state.counts(places)) return 0;

  if (!places.empty() && places.back()->function == "runtime.goexit") {
    places.pop_back();
  } else if (stack.size() >= deepest_stack || stack.size() == deepest_old_stack) {
    state.has_cut_stacks = true;
  }
  if (!places.empty() && (places.back()->role == Role::user || places.back()->role == Role::library) &&
      state.older_goroutines.contains(places.back()->function)) {
    state.allocating_older_goroutines.insert(places.back()->function);
  }
  // As in pprof, the leaf is the runtime's caller, unless the runtime allocates for itself.
  const auto leaf = std::ranges::find_if(
      places, [](const Place* place) { return place->role != Role::runtime && place->role != Role::housekeeping; });
  const std::size_t first = leaf == places.end() ? 0 : static_cast<std::size_t>(leaf - places.begin());
  state.remember_lines(std::span(places).subspan(first));
  state.has_tiny_blocks = state.has_tiny_blocks || block_bytes == tiny_block_bytes;

  std::uint32_t id = 0;
  for (std::size_t index = places.size(); index-- > first;) {
    id = state.definitions.stack_of(id, state.frame_of(*places[index], calls[index]));
  }
  const auto size_class = static_cast<std::uint32_t>(std::bit_width(std::max<std::uint64_t>(block_bytes, 1) - 1));
  return state.definitions.site_of(
      {.stack = id, .type = state.type_of(addresses, block_bytes), .size_class = size_class});
}

void Catalog::emit_new(RunHost& host) { state_->definitions.emit_new(host); }

const LinesByFile& Catalog::allocating_lines() const { return state_->allocating_lines; }

const std::set<std::string>& Catalog::older_goroutines() const { return state_->allocating_older_goroutines; }

bool Catalog::has_cut_stacks() const { return state_->has_cut_stacks; }

bool Catalog::has_tiny_blocks() const { return state_->has_tiny_blocks; }

}  // namespace heaplight::runners::go
