#include "runners/go/source/subtests.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "protocol/limits.h"
#include "protocol/text.h"
#include "runners/go/source/test_names.h"

namespace heaplight::runners::go {
namespace {

/// Loops within loops multiply, and an editor asks at each keystroke.
constexpr std::size_t most_steps = 500'000;

class BodyReader {
 public:
  BodyReader(const Tokens& tokens, Variables& variables) : tokens_(tokens), variables_(variables) {}

  TestBody read(TokenRange body, std::string_view handle, const std::string& test) && {
    variables_.in_block([&] {
      variables_.declare(handle, {.test = test});
      walk(body);
    });
    return std::move(found_);
  }

 private:
  void walk(TokenRange block) {
    if (depth_ > limits::source_depth) return;
    ++depth_;
    variables_.in_block([&] {
      for (std::size_t at = block.begin; at < block.end && ++steps_ < most_steps;) at = visit(at, block.end);
    });
    --depth_;
  }

  /// Returns where to go on.
  std::size_t visit(std::size_t at, std::size_t end) {
    const Token& token = tokens_[at];
    if (token.opens()) walk(tokens_.inside(at));
    if (!token.is_word() || tokens_[at - 1].is(".")) return token.next;
    if (token.is("for")) return visit_loop(at, end);
    if (token.is("func") && tokens_[at + 1].is("(")) return visit_function(at, end, {});

    const bool asks_suite = tokens_[at + 2].is("T") && tokens_[at + 3].is("(");
    const std::size_t dot = asks_suite ? tokens_[at + 3].next : at + 1;
    const bool calls = tokens_[dot].is(".") && tokens_[dot + 2].is("(");
    if (calls && tokens_[dot + 1].is("Run") && visit_run({at, dot}, dot + 2)) return tokens_[dot + 2].next;
    if (calls && tokens_[dot + 1].is("Add")) visit_seed({at, dot}, dot + 2);
    visit_variable(at);
    return token.next;
  }

  void visit_variable(std::size_t at) {
    const Token& before = tokens_[at - 1];
    const Token& after = tokens_[at + 1];
    const bool starts_statement = before.is(";") || before.is("{");
    if (before.is("var") || before.is("const") || after.is(":=")) {
      const auto initializer = starts_statement || !after.is(":=") ? variables_.initializer_of(at) : std::nullopt;
      variables_.declare(tokens_[at].text, initializer ? variables_.value_of(*initializer) : Value());
    } else if (starts_statement && (after.is("+") || (after.is("=") && !tokens_[at + 2].is("append")))) {
      variables_.forget(tokens_[at].text);
    }
  }

  std::size_t visit_loop(std::size_t keyword, std::size_t end) {
    std::optional<std::size_t> range;
    std::size_t body = keyword;
    // A composite literal may stand before the body, which ends the statement.
    const auto is_body = [&] {
      const Token& after = tokens_[tokens_[body].next];
      return tokens_[body].is("{") && (after.is(";") || after.closes());
    };
    for (; body < end && !is_body(); body = tokens_[body].next) {
      if (tokens_[body].is("range")) range = body;
    }
    if (body >= end) return end;

    const auto entries = range ? variables_.entries_of(variables_.value_of({*range + 1, body})) : std::nullopt;
    steps_ += entries ? entries->size() : 0;
    const bool was_counted = std::exchange(is_counted_, is_counted_ && entries);
    for (const Entry& entry : entries.value_or(std::vector<Entry>(1))) {
      variables_.in_block([&] {
        variables_.declare(tokens_[keyword + 1].text, entry.key);
        if (tokens_[keyword + 2].is(",")) variables_.declare(tokens_[keyword + 3].text, entry.value);
        walk(tokens_.inside(body));
      });
    }
    is_counted_ = was_counted;
    return tokens_[body].next;
  }

  /// A function literal, whose first parameter is `first`.
  std::size_t visit_function(std::size_t keyword, std::size_t end, Value first) {
    std::size_t body = keyword + 1;
    while (body < end && !tokens_[body].is("{") && !tokens_[body].is(";")) body = tokens_[body].next;
    if (body >= end || !tokens_[body].is("{")) return body;
    variables_.in_block([&] {
      for (const TokenRange parameter : tokens_.split(tokens_.inside(keyword + 1), ",")) {
        variables_.declare(tokens_[parameter.begin].text, std::exchange(first, {}));
      }
      walk(tokens_.inside(body));
    });
    return tokens_[body].next;
  }

  /// Whether it was a call that starts a subtest.
  bool visit_run(TokenRange callee, std::size_t parenthesis) {
    const std::vector<TokenRange> arguments = tokens_.split(tokens_.inside(parenthesis), ",");
    if (arguments.size() != 2) return false;
    const Value first = variables_.value_of(arguments[0]);
    if (first.test) add_suite(*first.test, variables_.value_of(arguments[1]).expression);
    const std::optional<std::string> parent = variables_.value_of(callee).test;
    if (!parent) return false;

    Value subtest;
    if (first.text) {
      subtest.test = unique_name(*parent, spelled_as_printed(*first.text));
      add(*subtest.test, first.entry.value_or(TokenRange{callee.begin, tokens_[parenthesis].next}));
    }
    const TokenRange function = arguments[1];
    if (!tokens_[function.begin].is("func") || !tokens_[function.begin + 1].is("(")) return true;
    variables_.in_block([&] {
      // A suite stands for whichever of its subtests is running.
      if (tokens_[function.begin + 2].is(")")) variables_.declare(tokens_[callee.begin].text, subtest);
      visit_function(function.begin, function.end, subtest);
    });
    return true;
  }

  void visit_seed(TokenRange callee, std::size_t parenthesis) {
    const std::optional<std::string> target = variables_.value_of(callee).test;
    if (!target || kind_of(*target) != TestKind::fuzz) return;
    if (!is_counted_) next_seed_.reset();
    if (!next_seed_) return;
    TokenRange place{callee.begin, tokens_[parenthesis].next};
    for (std::size_t at = parenthesis; at < tokens_[parenthesis].next; ++at) {
      place = variables_.value_of({at, at + 1}).entry.value_or(place);
    }
    add(fmt::format("{}/seed#{}", *target, (*next_seed_)++), place);
  }

  /// Numbers a name that is empty or has been used, as Go does.
  std::string unique_name(const std::string& parent, const std::string& own) {
    std::string base = parent + '/' + own;
    while (true) {
      const int uses = uses_[base]++;
      if (uses == 0 && !own.empty()) return base;
      std::string numbered = fmt::format("{}#{:02}", base, uses);
      if (uses_.try_emplace(numbered, 1).second) return numbered;
    }
  }

  void add(const std::string& name, TokenRange place) {
    if (!places_.insert(place.begin).second) return;
    found_.subtests.push_back({name, tokens_[place.begin].line, tokens_[place.end - 1].line});
  }

  void add_suite(const std::string& test, TokenRange expression) {
    SuiteRun& suite = found_.suites.emplace_back(SuiteRun{test});
    for (std::size_t at = expression.begin; at < expression.end && !tokens_[at].is("{"); ++at) {
      suite.words.emplace(tokens_[at].text);
    }
  }

  const Tokens& tokens_;
  Variables& variables_;
  TestBody found_;
  std::map<std::string, int> uses_;
  std::set<std::size_t> places_;
  bool is_counted_ = true;  ///< The turns of every loop around this place are known.
  std::optional<int> next_seed_ = 0;
  int depth_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

bool SuiteRun::runs(const std::string& type) const {
  const auto makes_it = [&](const std::string& word) {
    return word == type || ascii_lowercase(word) == "new" + ascii_lowercase(type);
  };
  return std::ranges::any_of(words, makes_it);
}

TestBody read_body(const Tokens& tokens, Variables& variables, TokenRange body, std::string_view handle,
                   const std::string& test) {
  return BodyReader(tokens, variables).read(body, handle, test);
}

}  // namespace heaplight::runners::go
