#include "runners/dotnet/recording/type_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace heaplight::runners::dotnet {
namespace {

// A generic method can nest its own argument without end.
constexpr int deepest_argument = 64;
constexpr std::size_t longest_argument = 2000;
constexpr std::uint32_t highest_rank = 32;

/// `written` is as in the metadata: "Shop.Cart`1".
std::string name_without_file(const std::string& written, const std::vector<std::string>& arguments) {
  std::string name;
  bool is_in_arity = false;
  for (const char letter : written) {
    is_in_arity = letter == '`' || (is_in_arity && letter >= '0' && letter <= '9');
    if (!is_in_arity) name += letter;
  }
  if (name.empty()) name = "[unknown type]";
  return arguments.empty() ? name : fmt::format("{}<{}>", name, fmt::join(arguments, ", "));
}

}  // namespace

const NamedType* TypeNames::find(std::uint32_t id, int depth) {
  if (const auto known = types_.find(id); known != types_.end()) return &known->second;
  const auto type = memory_.type(id);
  if (!type || depth > deepest_argument) return nullptr;

  const std::vector<std::uint32_t> argument_ids = memory_.arguments_of(*type);
  const auto argument = [&](std::uint32_t each) { return each < id ? find(each, depth + 1) : nullptr; };
  if (type->rank != 0) {
    const NamedType* const element = argument_ids.size() == 1 ? argument(argument_ids[0]) : nullptr;
    if (element == nullptr) return nullptr;
    const std::string commas(std::min(type->rank, highest_rank) - 1, ',');
    return &(types_[id] = {element->stem, fmt::format("[{}]{}", commas, element->ranks),
                           element->is_value && element->ranks.empty(), element->module});
  }
  // The runtime does not say what a pointer points to.
  if (type->module == 0) return &(types_[id] = {.stem = "void*", .is_value = true});

  std::vector<std::string> arguments;
  for (const std::uint32_t each : argument_ids) {
    const NamedType* const named = argument(each);
    arguments.push_back(named != nullptr && named->stem.size() < longest_argument ? named->name() : "...");
  }
  const LoadedModule* const module = modules_.find(type->module);
  std::optional<std::string> name;
  if (module != nullptr && module->assembly) name = module->assembly->type_name(Token{type->token}, arguments);
  if (!name) name = name_without_file(memory_.text(type->name), arguments);
  return &(types_[id] = {std::move(*name), "", type->is_value != 0, module});
}

}  // namespace heaplight::runners::dotnet
