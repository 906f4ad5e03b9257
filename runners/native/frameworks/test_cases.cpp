#include "runners/native/frameworks/test_cases.h"

#include <algorithm>
#include <array>
#include <optional>

#include "runners/native/source/string_literal.h"
#include "runners/text/words.h"

namespace heaplight::runners::native {
namespace {

struct Macro {
  std::string_view name;
  int name_argument = 0;
  std::string_view before_type = {};  ///< In the name of a template's instance.
};

constexpr std::array macros{
    Macro{"TEST_CASE"},
    Macro{"SCENARIO"},
    // Catch2's
    Macro{"TEST_CASE_METHOD", 1},
    Macro{"TEST_CASE_PERSISTENT_FIXTURE", 1},
    Macro{"SCENARIO_METHOD", 1},
    Macro{"METHOD_AS_TEST_CASE", 1},
    Macro{"REGISTER_TEST_CASE", 1},
    Macro{"TEMPLATE_TEST_CASE", 0, " - "},
    Macro{"TEMPLATE_TEST_CASE_SIG", 0, " - "},
    Macro{"TEMPLATE_TEST_CASE_METHOD", 1, " - "},
    Macro{"TEMPLATE_TEST_CASE_METHOD_SIG", 1, " - "},
    Macro{"TEMPLATE_PRODUCT_TEST_CASE", 0, " - "},
    Macro{"TEMPLATE_PRODUCT_TEST_CASE_SIG", 0, " - "},
    Macro{"TEMPLATE_PRODUCT_TEST_CASE_METHOD", 1, " - "},
    Macro{"TEMPLATE_PRODUCT_TEST_CASE_METHOD_SIG", 1, " - "},
    Macro{"TEMPLATE_LIST_TEST_CASE", 0, " - "},
    Macro{"TEMPLATE_LIST_TEST_CASE_METHOD", 1, " - "},
    // doctest's
    Macro{"TEST_CASE_FIXTURE", 1},
    Macro{"TEST_CASE_CLASS"},
    Macro{"SCENARIO_CLASS"},
    Macro{"TEST_CASE_TEMPLATE", 0, "<"},
    Macro{"TEST_CASE_TEMPLATE_DEFINE", 0, "<"},
    Macro{"SCENARIO_TEMPLATE", 0, "<"},
    Macro{"SCENARIO_TEMPLATE_DEFINE", 0, "<"},
};

/// Null unless the tokens start with a call of one.
const Macro* macro_at(Tokens tokens) {
  if (tokens.size() < 2 || tokens[0].kind != Token::Kind::word || !tokens[1].is('(')) return nullptr;
  std::string_view name = tokens[0].text;
  for (const std::string_view prefix : {"CATCH_", "DOCTEST_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const auto* const macro = std::ranges::find(macros, name, &Macro::name);
  return macro != macros.end() ? macro : nullptr;
}

bool starts_test(Tokens tokens) { return macro_at(tokens) != nullptr; }

struct Head {
  std::size_t size = 0;
  Tokens name_argument;
};

/// Nothing while the parentheses are still open.
std::optional<Head> head_of(Tokens test, const Macro& macro) {
  Head head;
  int depth = 0;
  int argument = 0;
  std::size_t start = 2;
  for (std::size_t index = 1; index < test.size() && !starts_test(test.subspan(index)); ++index) {
    if (test[index].is('(')) ++depth;
    if (depth == 1 && (test[index].is(',') || test[index].is(')'))) {
      if (argument++ == macro.name_argument) head.name_argument = test.subspan(start, index - start);
      start = index + 1;
    }
    if (test[index].is(')') && --depth == 0) return Head{index + 1, head.name_argument};
  }
  return std::nullopt;
}

/// Empty if more than literals goes into it.
std::string name_in(Tokens argument) {
  std::string name;
  for (const Token& token : argument) {
    // doctest's decorators follow.
    if (token.is('*')) break;
    if (token.kind == Token::Kind::literal) {
      name += value_of(token);
    } else if (token.text != "u8") {
      return {};
    }
  }
  return name;
}

}  // namespace

std::vector<Definition> find_test_cases(std::string_view text) {
  std::vector<Definition> definitions;
  if (!contains(text, "TEST_CASE") && !contains(text, "SCENARIO")) return definitions;
  const std::vector<Token> tokens = tokenize(text);
  const bool includes_doctest = std::ranges::any_of(
      tokens, [](const Token& token) { return token.kind == Token::Kind::include && contains(token.text, "doctest"); });

  for (Tokens rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
    const Macro* const macro = macro_at(rest);
    const auto head = macro != nullptr ? head_of(rest, *macro) : std::nullopt;
    if (!head) continue;
    std::string name = name_in(head->name_argument);
    if (name.empty()) continue;
    if (macro->name.starts_with("SCENARIO")) {
      name.insert(0, includes_doctest || rest[0].text.starts_with("DOCTEST_") ? "  Scenario: " : "Scenario: ");
    }
    definitions.push_back({{name, rest[0].line, last_line(rest, head->size, starts_test)},
                           rest[0].text,
                           macro->before_type.empty() ? "" : name + std::string(macro->before_type)});
  }
  return definitions;
}

}  // namespace heaplight::runners::native
