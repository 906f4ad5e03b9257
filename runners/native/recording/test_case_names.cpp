#include "runners/native/recording/test_case_names.h"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "runners/native/frameworks/test_cases.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::native {
namespace {

bool is_in_identifier(unsigned char letter) { return letter == '_' || letter >= 0x80 || std::isalnum(letter) != 0; }

/// The start of the first numbered name.
std::size_t find_numbered(std::string_view function, std::size_t from = 0) {
  std::size_t start = std::min({function.find("C_A_T_C_H_", from), function.find("CATCH2_INTERNAL_", from),
                                function.find("DOCTEST_ANON_", from)});
  while (start != std::string_view::npos && start > from && function[start - 1] == '_') --start;
  return start;
}

/// Views take names apart at brackets and colons, so it must have none.
std::string identifier_for(std::string_view test) {
  std::string identifier = "TEST_CASE_";
  for (const char letter : test) {
    if (is_in_identifier(letter)) {
      identifier += letter;
    } else if (!identifier.ends_with('_')) {
      identifier += '_';
    }
  }
  if (identifier.ends_with('_')) identifier.pop_back();
  return identifier;
}

}  // namespace

std::string TestCaseNames::readable(std::string function, const std::string& file, int line) {
  std::size_t start = find_numbered(function);
  if (start == std::string::npos) return function;

  std::string identifier = identifier_for("");
  if (!file.empty()) {
    const auto [entry, is_new] = definitions_.try_emplace(file);
    if (is_new) entry->second = find_test_cases(read_text(file).value_or(""));
    const auto definition = std::ranges::find_if(
        entry->second, [&](const Definition& each) { return each.test.line <= line && line <= each.test.end_line; });
    if (definition == entry->second.end()) return function;
    identifier = identifier_for(definition->test.name);
  }
  for (; start != std::string::npos; start = find_numbered(function, start + identifier.size())) {
    const auto first = function.begin() + static_cast<std::ptrdiff_t>(start);
    function.replace(first, std::find_if_not(first, function.end(), is_in_identifier), identifier);
  }
  return function;
}

}  // namespace heaplight::runners::native
