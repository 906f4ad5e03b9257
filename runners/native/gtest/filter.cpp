#include "runners/native/gtest/filter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "runners/text/words.h"

namespace heaplight::runners::native::gtest {
namespace {

bool any_matches(std::string_view patterns, const std::string& name) {
  return std::ranges::any_of(split(patterns, ":"), [&](std::string pattern) {
    // Only * and ? are special to GoogleTest.
    std::ranges::replace(pattern, '[', '?');
    return fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
  });
}

/// What the values of one parameterized test have in common, such as `Sizes/Fixture.Churn/`; else empty.
std::string stem_of(const std::string& name) { return name.substr(0, name.find('/', name.find('.')) + 1); }

}  // namespace

bool filter_matches(std::string_view filter, std::string_view name) {
  const std::size_t dash = filter.find('-');
  const std::string text(name);
  return (dash == 0 || any_matches(filter.substr(0, dash), text)) &&
         (dash == std::string_view::npos || !any_matches(filter.substr(dash + 1), text));
}

std::string filter_for(const Report& chosen, const Report& all) {
  const std::set<std::string> names = names_in(chosen);
  std::set<std::string> stems_of_others = {""};
  for (const ReportedTest& test : all) {
    if (!names.contains(test.name)) stems_of_others.insert(stem_of(test.name));
  }

  std::set<std::string> patterns;
  for (const std::string& name : names) {
    // Thousands of values, spelled out, would not fit in one argument.
    const std::string stem = stem_of(name);
    std::string pattern = stems_of_others.contains(stem) ? name : stem + '*';
    // A type's name may hold these, and a filter cannot escape them.
    std::ranges::replace_if(pattern, [](char letter) { return letter == ':' || letter == '-'; }, '?');
    patterns.insert(std::move(pattern));
  }
  return fmt::format("{}", fmt::join(patterns, ":"));
}

}  // namespace heaplight::runners::native::gtest
