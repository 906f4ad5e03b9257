#include "runners/dart/source/file_tests.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "protocol/limits.h"
#include "runners/dart/source/lexer.h"
#include "runners/dart/source/string_value.h"
#include "runners/text/words.h"

namespace heaplight::runners::dart {
namespace {

/// The body, if the token at `name` is the name in a function's declaration.
std::optional<TokenRange> declared_body(const Tokens& tokens, std::size_t name) {
  constexpr auto keywords =
      std::to_array<std::string_view>({"if", "for", "while", "switch", "catch", "return", "case", "when"});
  if (!tokens[name].is_word() || !tokens[name + 1].is("(")) return std::nullopt;
  if (std::ranges::count(keywords, tokens[name].text) > 0) return std::nullopt;
  std::size_t body = tokens[name + 1].next;
  while (tokens[body].is("async") || tokens[body].is("sync") || tokens[body].is("*")) ++body;
  if (tokens[body].is("{")) return TokenRange{body, tokens[body].next};
  if (!tokens[body].is("=>")) return std::nullopt;
  std::size_t end = body;
  // Outside brackets. Without a bound, each of a chain of arrows would be read to the end of the last.
  for (int tokens_left = 500; tokens_left > 0 && end < tokens.size(); --tokens_left) {
    if (tokens[end].is(";") || tokens[end].is(",") || tokens[end].closes()) break;
    end = tokens[end].next;
  }
  return TokenRange{body, end};
}

/// What the first argument prints as, if the text says.
std::optional<std::string> description_at(const Tokens& tokens, std::size_t index) {
  if (is_type_name(tokens[index].text) && tokens[index + 1].is(",")) return std::string(tokens[index].text);
  std::optional<std::string> description;
  while (tokens[index].is_string()) {
    const std::optional<std::string> part = string_value(tokens[index].text);
    if (!part) return std::nullopt;
    description = description.value_or("") + *part;
    index += tokens[index + 1].is("+") ? 2 : 1;
  }
  return tokens[index].is(",") ? description : std::nullopt;
}

/// Follows `main` through its groups and the functions of the file that it names, as declaring the tests would.
class TestFinder {
 public:
  explicit TestFinder(const Tokens& tokens) : tokens_(tokens) {
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      if (const auto body = declared_body(tokens, index)) functions_[tokens[index].text].emplace(index, *body);
      if (tokens[index].is("as") && tokens[index - 1].is_string()) import_prefixes_.insert(tokens[index + 1].text);
    }
  }

  std::vector<FoundTest> find(TokenRange main) && {
    walk(main, "");
    const auto key = [](const FoundTest& test) { return std::tie(test.line, test.name); };
    std::ranges::sort(tests_, {}, key);
    tests_.erase(std::unique(tests_.begin(), tests_.end()), tests_.end());
    return std::move(tests_);
  }

 private:
  /// `prefix` is the names of the groups around it, each with a space.
  void walk(TokenRange range, const std::string& prefix) {
    if (std::ssize(open_) >= limits::source_depth || !open_.insert(range.begin).second) return;
    for (std::size_t index = range.begin; index < range.end && steps_left_ > 0; --steps_left_) {
      index = step(index, prefix);
    }
    open_.erase(range.begin);
  }

  /// Returns where to go on.
  std::size_t step(std::size_t index, const std::string& prefix) {
    const Token& token = tokens_[index];
    const bool is_member = tokens_[index - 1].is(".") && !import_prefixes_.contains(tokens_[index - 2].text);
    if (!token.is_word() || is_member) return index + 1;
    if (const auto body = declared_body(tokens_, index)) return body->end;
    if (const auto named = functions_.find(token.text); named != functions_.end() && !tokens_[index - 1].is(".")) {
      // Groups often have local functions of the same name, and each is declared before its use.
      auto nearest = named->second.lower_bound(index);
      if (nearest != named->second.begin()) --nearest;
      walk(nearest->second, prefix);
      return index + 1;
    }
    if ((!token.is("test") && !token.is("group")) || !tokens_[index + 1].is("(")) return index + 1;

    const std::size_t end = tokens_[index + 1].next;
    const std::optional<std::string> description = description_at(tokens_, index + 2);
    steps_left_ -= static_cast<std::ptrdiff_t>((prefix.size() + description.value_or("").size()) / bytes_in_a_step);
    if (description && token.is("group")) walk({index + 2, end}, prefix + *description + ' ');
    if (description && token.is("test")) tests_.push_back({prefix + *description, token.line, tokens_[end - 1].line});
    return end;
  }

  const Tokens& tokens_;
  std::map<std::string_view, std::map<std::size_t, TokenRange>> functions_;
  std::set<std::string_view> import_prefixes_;
  std::set<std::size_t> open_;
  /// Functions that each call the next twice would take for ever, and long names would fill the memory first.
  static constexpr std::size_t bytes_in_a_step = 8;
  std::ptrdiff_t steps_left_ = 2'000'000;
  std::vector<FoundTest> tests_;
};

bool is_test_library(std::string_view uri) {
  constexpr auto libraries = std::to_array<std::string_view>(
      {"package:test/test.dart", "package:test/scaffolding.dart", "package:flutter_test/flutter_test.dart"});
  return std::ranges::count(libraries, uri) > 0;
}

/// A selector that is beyond this is taken to allow the VM.
bool rules_out_vm(std::string_view selector) {
  if (selector == "!vm") return true;
  return std::ranges::none_of(std::array{"!", "vm", "linux", "posix", "kernel"},
                              [&](const char* word) { return contains(selector, word); });
}

/// The string at `index`, or an empty one.
std::string string_at(const Tokens& tokens, std::size_t index) {
  return tokens[index].is_string() ? string_value(tokens[index].text).value_or("") : "";
}

}  // namespace

FileTests tests_in(std::string_view text) {
  const Tokens tokens = tokenize(text);
  FileTests found;
  bool imports_tests = false;
  for (std::size_t index = 0; index < tokens.size(); index = tokens[index].next) {
    const Token& token = tokens[index];
    imports_tests |= token.is("import") && is_test_library(string_at(tokens, index + 1));
    const bool passes_over = token.is("Skip") || (token.is("TestOn") && rules_out_vm(string_at(tokens, index + 2)));
    if (passes_over && tokens[index - 1].is("@")) found.passed_over_for = '@' + std::string(token.text);

    const std::optional<TokenRange> main = token.is("main") ? declared_body(tokens, index) : std::nullopt;
    if (!main) continue;
    found.tests = TestFinder(tokens).find(*main);
    found.is_suite = imports_tests || !found.tests.empty();
    if (!found.is_suite) found.tests.push_back({"main", token.line, tokens[main->end - 1].line, true});
    break;
  }
  return found;
}

}  // namespace heaplight::runners::dart
