#include "daemon/views/function_lookup.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::views {
namespace {

enum class Fit : std::uint8_t { key, full_name, name, last_parts, any_part, none };

Fit fit_of(const profile::Function& function, const std::string& wanted) {
  if (function.key == wanted) return Fit::key;
  if (function.full_name == wanted) return Fit::full_name;
  if (function.name == wanted || function.label == wanted) return Fit::name;
  if (wanted.empty() || function.label.find(wanted) == std::string::npos) return Fit::none;
  const bool is_last = function.label.ends_with("::" + wanted) || function.label.ends_with("." + wanted);
  return is_last ? Fit::last_parts : Fit::any_part;
}

}  // namespace

profile::FunctionId find_function(const profile::Profile& profile, const std::string& wanted) {
  Fit best = Fit::any_part;
  std::vector<profile::FunctionId> found;
  for (std::size_t i = 1; i < profile.functions.size(); ++i) {
    const auto function = static_cast<profile::FunctionId>(i);
    const Fit fit = fit_of(profile.functions[function], wanted);
    // A part of `[External Code]` is not what anyone means by `Code`.
    if (function <= profile::FunctionId::native_code && fit > Fit::name) continue;
    if (fit < best) found.clear();
    if (fit <= best) found.push_back(function);
    best = std::min(best, fit);
  }
  if (found.size() == 1) return found.front();
  if (found.empty()) {
    throw UserError(fmt::format("This run has no function `{}`.", wanted), "Take a name from the method list.");
  }
  constexpr std::size_t most_listed = 10;
  std::string choices = "Name one by its key or its full name:";
  for (std::size_t i = 0; i < std::min(found.size(), most_listed); ++i) {
    const profile::Function& function = profile.functions[found[i]];
    choices += fmt::format("\n  {}  {}", function.key, printable(function.full_name));
  }
  if (found.size() > most_listed) choices += fmt::format("\n  and {} more", found.size() - most_listed);
  throw UserError(fmt::format("`{}` fits {} functions.", wanted, found.size()), choices);
}

}  // namespace heaplight::views
