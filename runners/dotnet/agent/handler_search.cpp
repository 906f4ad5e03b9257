#include "runners/dotnet/agent/handler_search.h"

#include <cstring>
#include <span>
#include <vector>

namespace heaplight::agent::dotnet {
namespace {

/// `body` is a method's header, code and clauses (ECMA-335, II.25.4).
bool has_catch_clause(std::span<const std::uint8_t> body) {
  constexpr std::uint8_t is_fat_with_clauses = 0x0B, has_fat_clauses = 0x40, finally_or_fault = 0x06;
  constexpr std::size_t header_size = 12, code_size_at = 4, section_header_size = 4;
  if (body.size() < header_size || (body[0] & is_fat_with_clauses) != is_fat_with_clauses) return false;
  std::uint32_t code_size = 0;
  std::memcpy(&code_size, &body[code_size_at], sizeof code_size);
  const std::size_t section = (header_size + code_size + 3) & ~std::size_t{3};
  if (section >= body.size()) return true;
  const std::size_t clause_size = (body[section] & has_fat_clauses) != 0 ? 24 : 12;
  for (std::size_t clause = section + section_header_size; clause < body.size(); clause += clause_size) {
    if ((body[clause] & finally_or_fault) == 0) return true;
  }
  return false;
}

}  // namespace

void HandlerSearch::begin(const Runtime& runtime) {
  std::vector<std::uintptr_t> stack;
  if (outermost_ != FunctionId::none || !runtime.snapshot_stack(stack)) return;
  std::erase(stack, 0);
  if (stack.empty()) return;
  outermost_ = runtime.function_at(stack.back() - 1);
  if (const auto definition = runtime.definition_of(outermost_)) {
    outermost_catches_ = has_catch_clause(runtime.body_of(*definition));
  }
}

}  // namespace heaplight::agent::dotnet
