#include "runners/dotnet/source/tokens.h"

#include <cstddef>
#include <utility>
#include <vector>

namespace heaplight::runners::dotnet::source {
namespace {

/// Whether they balance.
bool match_in_order(std::vector<Token>& tokens) {
  std::vector<Token*> open;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].opens()) open.push_back(&tokens[at]);
    if (!tokens[at].closes()) continue;
    if (open.empty() || !tokens[at].is(open.back()->closer())) return false;
    open.back()->next = at + 1;
    open.pop_back();
  }
  return open.empty();
}

class IndentMatcher {
 public:
  explicit IndentMatcher(std::vector<Token>& tokens) : tokens_(tokens) {}

  void match() {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      Token& token = tokens_[at];
      // The types of a namespace are not always indented, but the members of a type are.
      if (token.starts_line && token.indent > 0 && (token.is("[") || token.is_access())) {
        while (!open_.empty() && open_.back()->indent >= token.indent) close_last(at);
      }
      if (token.opens()) {
        open_.push_back(&token);
      } else if (token.is("}")) {
        close_brace(at);
      } else if (!open_.empty() && token.is(open_.back()->closer())) {
        close_last(at + 1);
      }
    }
    while (!open_.empty()) close_last(tokens_.size());
  }

 private:
  void close_last(std::size_t next) {
    open_.back()->next = next;
    open_.pop_back();
  }

  void close_brace(std::size_t at) {
    const Token& closing = tokens_[at];
    // A brace that is deeper may still be the partner, if it follows a header of several lines.
    const auto is_deeper = [&] { return open_.size() > 1 && open_[open_.size() - 2]->indent >= closing.indent; };
    while (!open_.empty() && open_.back()->indent >= closing.indent &&
           (!open_.back()->is("{") || (closing.starts_line && open_.back()->indent > closing.indent && is_deeper()))) {
      close_last(at);
    }
    if (open_.empty() || !open_.back()->is("{")) return;
    // One that ends a line may close a block that began further left, but one that starts a line is stray.
    if (!closing.starts_line || open_.back()->indent >= closing.indent) close_last(at + 1);
  }

  std::vector<Token>& tokens_;
  std::vector<Token*> open_;
};

}  // namespace

Tokens tokenize(std::string_view text) {
  std::vector<Token> tokens = lex(text);
  if (!match_in_order(tokens)) IndentMatcher(tokens).match();
  return Tokens(std::move(tokens));
}

}  // namespace heaplight::runners::dotnet::source
