#include "daemon/profile/baseline/function_match.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <unordered_map>

namespace heaplight::profile {
namespace {

/// Removes what follows each `start`, for as long as `is_part` holds.
template <class IsPart>
void erase_after(std::string& name, std::string_view start, IsPart is_part) {
  std::string kept;
  std::string_view rest = name;
  for (std::size_t at = 0; (at = rest.find(start)) != std::string_view::npos;) {
    kept += rest.substr(0, at + start.size());
    rest.remove_prefix(at + start.size());
    while (!rest.empty() && is_part(static_cast<unsigned char>(rest.front()))) rest.remove_prefix(1);
  }
  name = kept.append(rest);
}

/// Without the numbers and places by which GCC, Clang and Go tell one closure from the next.
std::string without_closure_numbers(std::string name) {
  for (const std::string_view start : {")#", "$_", "'lambda", ".func"}) {
    erase_after(name, start, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  }
  erase_after(name, "(lambda at ", [](unsigned char letter) { return letter != ')'; });
  return name;
}

/// Without what marks the optimizer's copy of a function, which other tools' profiles keep.
std::string without_clone_suffix(const std::string& name) {
  std::size_t end = name.ends_with(".cold") ? name.rfind('.') : name.size();
  for (const std::string_view suffix :
       {" [clone ", ".cold.", ".part.", ".isra.", ".constprop.", ".lto_priv.", ".llvm.", ".__uniq."}) {
    const std::size_t at = name.find(suffix);
    if (at == std::string::npos) continue;
    // A Go package may be called `part`.
    const bool is_numbered = std::isdigit(static_cast<unsigned char>(name[at + suffix.size()])) != 0;
    if (is_numbered || suffix.front() == ' ') end = std::min(end, at);
  }
  return name.substr(0, end);
}

std::string lasting_name(const std::string& name) { return without_closure_numbers(without_clone_suffix(name)); }

/// As in folded stacks.
bool has_only_names(const Profile& profile) {
  return profile.has_frames() && !profile.has_lines && !profile.has_addresses;
}

/// A function, with its definition's place in the later run. The line is 0 when that is not known.
struct Placed {
  const Function& function;
  std::size_t file = 0;
  std::uint32_t line = 0;
};

/// What two functions share if they are one; empty where the rule does not apply.
using Identity = std::string (*)(const Placed&);

/// The surest first.
constexpr Identity identities[] = {
    // A new closure renumbers those after it, so a closure's place says more than its name.
    [](const Placed& at) {
      const std::string name = at.line == 0 ? "" : without_closure_numbers(at.function.full_name);
      return name.empty() || name == at.function.full_name ? "" : fmt::format("{}:{} {}", at.file, at.line, name);
    },
    [](const Placed& at) { return at.function.key; },
    // In another module.
    [](const Placed& at) { return fmt::format("{} {}", at.file, lasting_name(at.function.full_name)); },
    // With other parameters.
    [](const Placed& at) { return fmt::format("{} {}", at.file, lasting_name(at.function.name)); },
    // In another file.
    [](const Placed& at) { return lasting_name(at.function.name); },
    // Renamed.
    [](const Placed& at) { return at.function.is_user && at.line > 0 ? fmt::format("{}:{}", at.file, at.line) : ""; },
};

/// Where one side has nothing but names, which may be the short ones.
constexpr Identity identities_by_name[] = {
    [](const Placed& at) { return without_clone_suffix(at.function.name); },
    [](const Placed& at) { return lasting_name(at.function.name); },
    [](const Placed& at) { return lasting_name(at.function.label); },
};

class FunctionMatcher {
 public:
  FunctionMatcher(const Profile& profile, const Profile& baseline, const PlaceMatch& places)
      : profile_(profile),
        baseline_(baseline),
        places_(places),
        matches_(baseline.functions.size()),
        is_taken_(profile.functions.size()) {}

  FunctionMatch match() {
    for (std::size_t i = 0; i <= index(FunctionId::native_code); ++i) {
      matches_[i] = static_cast<FunctionId>(i);
      is_taken_[i] = true;
    }
    std::vector<FunctionId> own(profile_.functions.size());
    for (std::size_t i = 0; i < own.size(); ++i) own[i] = static_cast<FunctionId>(i);
    if (has_only_names(profile_) || has_only_names(baseline_)) {
      merge_namesakes(own);
      for (const Identity identity : identities_by_name) match_by(identity);
    } else {
      for (const Identity identity : identities) match_by(identity);
    }
    return {std::move(matches_), std::move(own)};
  }

 private:
  /// A name does not tell overloads apart, so the first of them stands for all.
  void merge_namesakes(std::vector<FunctionId>& own) {
    std::unordered_map<std::string, FunctionId> first;
    for (std::size_t i = index(FunctionId::native_code) + 1; i < own.size(); ++i) {
      const auto [entry, is_new] = first.try_emplace(without_clone_suffix(profile_.functions[own[i]].name), own[i]);
      own[i] = entry->second;
      is_taken_[i] = !is_new;
    }
  }

  /// Only among those that have no match yet. An identity that two of the profile's share says nothing.
  void match_by(Identity identity) {
    std::unordered_map<std::string, std::optional<FunctionId>> candidates;
    for (std::size_t i = 0; i < is_taken_.size(); ++i) {
      if (is_taken_[i]) continue;
      const Function& function = profile_.functions[static_cast<FunctionId>(i)];
      const auto [entry, is_new] =
          candidates.try_emplace(identity({function, index(function.file), function.line}), static_cast<FunctionId>(i));
      if (!is_new) entry->second.reset();
    }
    candidates.erase("");
    for (std::size_t i = 0; i < matches_.size() && !candidates.empty(); ++i) {
      if (matches_[i]) continue;
      const Function& function = baseline_.functions[static_cast<FunctionId>(i)];
      const auto found = candidates.find(identity(
          {function, index(places_.file(function.file)), places_.line(function.file, function.line).value_or(0)}));
      const std::optional<FunctionId> match = found != candidates.end() ? found->second : std::nullopt;
      if (match) is_taken_[index(*match)] = true;
      matches_[i] = match;
    }
  }

  const Profile& profile_;
  const Profile& baseline_;
  const PlaceMatch& places_;
  std::vector<std::optional<FunctionId>> matches_;
  std::vector<bool> is_taken_;
};

}  // namespace

FunctionMatch match_functions(const Profile& profile, const Profile& baseline, const PlaceMatch& places) {
  return FunctionMatcher(profile, baseline, places).match();
}

}  // namespace heaplight::profile
