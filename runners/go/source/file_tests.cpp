#include "runners/go/source/file_tests.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "protocol/text.h"
#include "runners/go/source/functions.h"
#include "runners/go/source/test_names.h"
#include "runners/text/words.h"

namespace heaplight::runners::go {
namespace {

/// The package `testing` may be imported under any name, or none.
bool takes_only(const Function& function, const std::string& type) {
  if (function.parameters.size() != 1) return false;
  const std::string& given = function.parameters.front().type;
  return given == '*' + type || (given.starts_with('*') && given.ends_with('.' + type));
}

class FileReader {
 public:
  explicit FileReader(std::string_view text) : text_(text), tokens_(text), variables_(tokens_) {}

  FileTests read() && {
    const FileOutline outline = outline_of(tokens_);
    for (const Function& function : outline.functions) {
      if (!function.receiver.empty()) continue;
      if (function.name == "main" && outline.package == "main") {
        found_.tests.push_back({function.name, function.line, function.end_line, true});
      }
      add_function(function);
    }
    for (const Function& function : outline.functions) {
      if (!function.receiver.empty() && function.name.starts_with("Test") && is_bare(function)) add_method(function);
    }
    std::ranges::stable_sort(found_.tests, {}, &FoundTest::line);
    return std::move(found_);
  }

 private:
  /// Without parameters and results.
  [[nodiscard]] bool is_bare(const Function& function) const {
    return function.parameters.empty() && tokens_[function.body.begin - 4].is(function.name);
  }

  [[nodiscard]] bool has_output_comment(const Function& example) const {
    for (std::size_t at = example.body.begin; at <= example.body.end; ++at) {
      // Only comments and spaces lie between tokens. A semicolon that Go supplies is not in the text.
      const Token& before = tokens_[at - 1];
      const std::size_t start = std::min(before.offset + (before.is(";") ? 0 : before.text.size()), tokens_[at].offset);
      for (const std::string& line : split(text_.substr(start, tokens_[at].offset - start), "\n")) {
        const std::string words = ascii_lowercase(line.substr(std::min(line.find_first_not_of(" \t/*"), line.size())));
        if (words.starts_with("output:") || words.starts_with("unordered output:")) return true;
      }
    }
    return false;
  }

  void add_function(const Function& function) {
    const std::optional<TestKind> kind = kind_of(function.name);
    if (kind == TestKind::example && is_bare(function)) {
      if (has_output_comment(function)) {
        add(function, function.name, {});
      } else {
        found_.idle_examples.push_back(function.name);
      }
    } else if (kind && kind != TestKind::example && takes_only(function, function.name.substr(0, 1))) {
      // Test takes a T, Benchmark a B and Fuzz an F.
      add(function, function.name, function.parameters.front().name);
    }
  }

  void add_method(const Function& method) {
    const auto suite = std::ranges::find_if(found_.suites, [&](const auto& run) { return run.runs(method.receiver); });
    std::size_t keyword = method.body.begin - 1;
    while (!tokens_[keyword].is("func")) --keyword;
    const std::string owner = suite != found_.suites.end() ? suite->test + '/' : method.receiver + '.';
    add(method, owner + method.name, tokens_[keyword + 2].text);
  }

  void add(const Function& function, const std::string& name, std::string_view handle) {
    found_.tests.push_back({name, function.line, function.end_line});
    TestBody body = read_body(tokens_, variables_, function.body, handle, name);
    std::ranges::move(body.subtests, std::back_inserter(found_.tests));
    std::ranges::move(body.suites, std::back_inserter(found_.suites));
  }

  std::string_view text_;
  Tokens tokens_;
  Variables variables_;
  FileTests found_;
};

}  // namespace

FileTests tests_in(std::string_view text) {
  // Most files of a project have none, and generated ones are huge.
  constexpr std::array words{"Test", "Benchmark", "Example", "Fuzz", "main"};
  if (std::ranges::none_of(words, [&](const char* word) { return contains(text, word); })) return {};
  return FileReader(text).read();
}

}  // namespace heaplight::runners::go
