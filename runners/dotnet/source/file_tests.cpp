#include "runners/dotnet/source/file_tests.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "protocol/limits.h"
#include "runners/dotnet/source/declaration.h"

namespace heaplight::runners::dotnet {
namespace {

using source::Declaration;

std::string_view without_suffix(std::string_view attribute) {
  constexpr std::string_view suffix = "Attribute";
  return attribute.substr(0, attribute.size() - (attribute.ends_with(suffix) ? suffix.size() : 0));
}

/// xunit and MSTest are extended by deriving an attribute, whose name ends alike by custom: `[SkippableFact]`.
bool is_test_attribute(std::string_view name) {
  return name.ends_with("Fact") || name.ends_with("Theory") || name.ends_with("TestMethod") || name == "Test" ||
         name == "TestCase" || name == "TestCaseSource";
}

class TestFinder {
 public:
  explicit TestFinder(std::string_view text) : tokens_(source::tokenize(text)) {}

  std::vector<FoundTest> find() && {
    read_members(read_statements(), tokens_.size(), {});
    return std::move(found_);
  }

 private:
  struct Scope {
    std::string name;
    bool is_type = false;
    int depth = 0;

    [[nodiscard]] Scope inner(const Declaration& declared) const {
      const char* const separator = name.empty() ? "" : is_type ? "+" : ".";
      return {name + separator + declared.name, declared.kind == Declaration::Kind::type, depth + 1};
    }
  };

  /// Top-level statements come before all types. Returns where those start.
  std::size_t read_statements() {
    std::size_t at = 0;
    while (at < tokens_.size()) {
      const Declaration declared = declaration_at(tokens_, at, tokens_.size());
      if (declared.kind == Declaration::Kind::name_space || declared.kind == Declaration::Kind::type) break;
      if (declared.kind == Declaration::Kind::alias) {
        add_alias(declared);
      } else if (declared.kind != Declaration::Kind::directive && !declared.has_access && is_finished(at, declared)) {
        if (found_.empty()) found_.push_back({"Main", tokens_[at].line, 0, true});
        found_.back().end_line = last_line(declared);
      }
      at = declared.next;
    }
    has_statements_ = !found_.empty();
    return at;
  }

  /// A stray semicolon, or a word that is being typed, does not make a program.
  [[nodiscard]] bool is_finished(std::size_t begin, const Declaration& statement) const {
    const source::Token& last = tokens_[statement.next - 1];
    return statement.next > begin + 1 && (last.is(";") || statement.body_at != 0);
  }

  void read_members(std::size_t at, std::size_t end, Scope scope) {
    constexpr std::size_t longest_name = 4096;
    while (at < end && scope.depth < limits::source_depth && scope.name.size() < longest_name) {
      const Declaration declared = declaration_at(tokens_, at, end);
      const bool is_namespace = declared.kind == Declaration::Kind::name_space;
      if (declared.body_at != 0 && (is_namespace || declared.kind == Declaration::Kind::type)) {
        read_members(declared.body_at + 1, declared.next, scope.inner(declared));
      } else if (is_namespace) {
        // It holds for the rest of the file. A second one can only be in another branch of an `#if`.
        if (scope.name.empty()) scope = scope.inner(declared);
      } else if (declared.kind == Declaration::Kind::alias) {
        add_alias(declared);
      } else if (declared.kind == Declaration::Kind::method && scope.is_type) {
        add_method(declared, scope, tokens_[at].line);
      }
      at = declared.next;
    }
  }

  void add_alias(const Declaration& alias) {
    aliases_[std::string(without_suffix(alias.name))] = without_suffix(alias.attributes.front());
  }

  /// `first_line` is that of its first attribute.
  void add_method(const Declaration& method, const Scope& type, int first_line) {
    const int line = tokens_[method.name_at].line;
    if (std::ranges::any_of(method.attributes, [&](std::string_view name) { return marks_a_test(name); })) {
      found_.push_back({type.name + '.' + method.name, line, last_line(method), false, line - first_line});
    } else if (is_entry_point(method)) {
      found_.push_back({"Main", line, last_line(method), true, line - first_line});
    }
  }

  [[nodiscard]] bool marks_a_test(std::string_view attribute) const {
    const std::string_view name = without_suffix(attribute);
    const auto alias = aliases_.find(name);
    return is_test_attribute(name) || (alias != aliases_.end() && is_test_attribute(alias->second));
  }

  [[nodiscard]] bool is_entry_point(const Declaration& method) const {
    if (method.name != "Main" || !method.is_static || method.is_generic || has_statements_) return false;
    bool has_strings = false;
    bool has_array = false;
    for (std::size_t at = method.parameters_at + 1; at < tokens_[method.parameters_at].next; at = tokens_[at].next) {
      if (tokens_[at].is(",")) return false;
      if (tokens_[at].is("string") || tokens_[at].is("String")) has_strings = true;
      if (tokens_[at].is("[") && tokens_[at + 1].is("]")) has_array = true;
    }
    return tokens_[method.parameters_at + 1].is(")") || (has_strings && has_array);
  }

  [[nodiscard]] int last_line(const Declaration& declared) const { return tokens_[declared.next - 1].line; }

  source::Tokens tokens_;
  std::map<std::string, std::string_view, std::less<>> aliases_;
  bool has_statements_ = false;
  std::vector<FoundTest> found_;
};

}  // namespace

std::vector<FoundTest> tests_in(std::string_view text) { return TestFinder(text).find(); }

}  // namespace heaplight::runners::dotnet
