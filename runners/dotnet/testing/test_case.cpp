#include "runners/dotnet/testing/test_case.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "protocol/text.h"
#include "runners/dotnet/source/file_tests.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/near_names.h"
#include "runners/text/words.h"

namespace heaplight::runners::dotnet {
namespace {

std::string last_part(const std::string& name) { return name.substr(name.rfind('.') + 1); }

/// Whether `label` is `name`, with or without arguments.
bool spells(std::string_view label, std::string_view name) {
  if (!label.starts_with(name)) return false;
  label.remove_prefix(name.size());
  return label.empty() || label.starts_with('(') || label.starts_with(" (") || label.starts_with('<');
}

std::string name_of(const TestCase& test, bool is_only_case) {
  std::string method = test.fixture + '.' + test.method;
  if (spells(test.label, method)) return test.label;
  if (spells(test.label, test.method)) return test.fixture + '.' + test.label;
  return is_only_case ? method : fmt::format("{}({})", method, test.label);
}

template <class Fits>
std::vector<TestCase> those_that(std::span<const TestCase> cases, Fits fits) {
  std::vector<TestCase> fitting;
  std::ranges::copy_if(cases, std::back_inserter(fitting), fits);
  return fitting;
}

}  // namespace

std::string TestCase::type() const { return without_arguments(fixture); }

std::string without_arguments(std::string_view name) {
  std::string plain;
  int depth = 0;
  char quote = 0;
  for (std::size_t index = 0; index < name.size(); ++index) {
    const char letter = name[index];
    if (quote != 0) {
      if (letter == '\\') ++index;
      if (letter == quote) quote = 0;
    } else if (letter == '(' || letter == '<') {
      if (depth++ == 0 && plain.ends_with(' ')) plain.pop_back();
    } else if (depth == 0) {
      plain += letter;
    } else if (letter == ')' || letter == '>') {
      --depth;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    }
  }
  return plain;
}

void find_methods(std::span<TestCase> cases) {
  std::map<fs::path, std::vector<FoundTest>> files;
  for (TestCase& test : cases) {
    if (!test.method.empty()) continue;
    const auto [file, is_new] = files.try_emplace(test.file);
    if (is_new) file->second = tests_in(decode_text(read_text(test.file).value_or("")));
    const std::string labelled = without_arguments(test.label);
    for (const FoundTest& found : file->second) {
      const bool holds_it = found.line <= test.line && test.line <= found.end_line;
      if (holds_it && test.method != labelled) test.method = last_part(found.name);
    }
    if (test.method.empty()) test.method = labelled;
  }
}

void give_names(std::span<TestCase> cases) {
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const TestCase& test : cases) ++counts[{test.fixture, test.method}];
  for (TestCase& test : cases) test.name = name_of(test, counts[{test.fixture, test.method}] == 1);
}

std::vector<TestCase> cases_named(std::span<const TestCase> cases, const std::string& name, const fs::path& file) {
  std::vector<TestCase> named = those_that(cases, [&](const TestCase& test) {
    return test.name == name || test.method_name() == name || test.fixture + '.' + test.method == name ||
           test.fixture + '.' + test.label == name;
  });
  if (!named.empty()) return named;

  const auto is_in_file = [&](const TestCase& test) { return is_same(test.file, file); };
  // A framework may give the line of an attribute, which is above the method's.
  int previous_end = 0;
  for (const FoundTest& found : tests_in(decode_text(read_text(file).value_or("")))) {
    const int first_line = std::min(std::exchange(previous_end, found.end_line) + 1, found.line);
    if (found.name != name) continue;
    return those_that(cases, [&](const TestCase& test) {
      return test.method == last_part(name) && first_line <= test.line && test.line <= found.end_line &&
             is_in_file(test);
    });
  }
  named = those_that(cases, [&](const TestCase& test) { return test.label == name && is_in_file(test); });
  const auto is_of_first = [&](const TestCase& test) { return test.method_name() == named.front().method_name(); };
  return std::ranges::all_of(named, is_of_first) ? named : std::vector<TestCase>();
}

UserError no_such_test(std::span<const TestCase> cases, const std::string& name, const fs::path& file) {
  // A long namespace must not make every test in it near.
  NearNames near(name, last_part(without_arguments(name)).size() / 3 + 1);
  for (const TestCase& test : cases) {
    near.offer(contains(name, "(") ? test.name : test.method_name(), test.method_name() == without_arguments(name));
  }
  return {
      fmt::format("The project of {} has no test named {}.", file.filename().string(), printable(name)),
      near.suggestion().value_or(fmt::format("Run `heaplight list --framework {}` to see its tests.", file.string()))};
}

}  // namespace heaplight::runners::dotnet
