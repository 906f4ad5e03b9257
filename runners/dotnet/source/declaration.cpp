#include "runners/dotnet/source/declaration.h"

#include <algorithm>
#include <array>
#include <utility>

namespace heaplight::runners::dotnet::source {
namespace {

bool is_modifier(const Token& token) {
  constexpr std::array<std::string_view, 14> others{"abstract", "async",   "extern", "file",     "new",
                                                    "override", "partial", "ref",    "readonly", "required",
                                                    "sealed",   "static",  "unsafe", "virtual"};
  return token.is_access() || std::ranges::find(others, token.text) != others.end();
}

bool is_type_keyword(const Token& token) {
  return token.is("class") || token.is("struct") || token.is("interface") || token.is("record") || token.is("enum");
}

/// `@` lets a keyword be a name, and is no part of it.
std::string_view identifier(const Token& token) { return token.text.substr(token.text.starts_with('@') ? 1 : 0); }

class DeclarationReader {
 public:
  DeclarationReader(const Tokens& tokens, std::size_t begin, std::size_t end)
      : tokens_(tokens), begin_(begin), end_(end), at_(begin) {}

  Declaration read() && {
    if (here().closes()) {
      advance();
    } else if (is_for_assembly()) {
      found_.kind = Declaration::Kind::directive;
      advance();
    } else {
      for (; here().is("["); advance()) read_attributes();
      for (; is_modifier(here()); advance()) {
        found_.is_static = found_.is_static || here().is("static");
        found_.has_access = found_.has_access || here().is_access();
      }
      read_name();
      read_rest();
    }
    found_.next = std::max(at_, begin_ + 1);
    return std::move(found_);
  }

 private:
  [[nodiscard]] const Token& ahead(std::size_t count) const {
    return tokens_[at_ + count < end_ ? at_ + count : tokens_.size()];
  }
  [[nodiscard]] const Token& here() const { return ahead(0); }
  void advance() { at_ = std::min(here().next, end_); }

  [[nodiscard]] bool is_for_assembly() const {
    return here().is("[") && (ahead(1).is("assembly") || ahead(1).is("module")) && ahead(2).is(":");
  }

  /// Whether another member starts here, although this one is not finished.
  [[nodiscard]] bool is_cut_off() const {
    if (at_ >= end_) return true;
    if (!here().is("[") || !here().starts_line || here().indent > tokens_[begin_].indent) return false;
    // A collection may start a line too, but a semicolon follows it.
    const Token& after = tokens_[here().next];
    return after.is_word() || after.is("[");
  }

  void read_attributes() {
    const bool has_target = ahead(2).is(":") && !ahead(3).is(":");
    if (has_target && !ahead(1).is("method")) return;
    int angles = 0;
    for (std::size_t at = at_ + 1; at < here().next; at = tokens_[at].next) {
      const Token& token = tokens_[at];
      angles += static_cast<int>(token.is("<")) - static_cast<int>(token.is(">"));
      const bool is_last_part = token.is_word() && !tokens_[at + 1].is(".") && !tokens_[at + 1].is(":");
      if (is_last_part && angles == 0) found_.attributes.push_back(identifier(token));
    }
  }

  void read_name() {
    if (here().is("global") && ahead(1).is("using")) advance();
    if (here().is("using")) {
      read_using();
    } else if (here().is("alias") && tokens_[begin_].is("extern")) {
      found_.kind = Declaration::Kind::directive;
    } else if (here().is("namespace")) {
      read_namespace_name();
    } else if (here().is("delegate") && !ahead(1).is("*")) {
      found_.kind = Declaration::Kind::type;
    } else if (is_type_keyword(here()) && ahead(1).is_word()) {
      read_type_name();
    } else {
      read_method_name();
    }
  }

  /// It is a statement if it has parentheses or declares a variable.
  void read_using() {
    advance();
    if (here().is("static")) {
      found_.kind = Declaration::Kind::directive;
      return;
    }
    if (here().is("unsafe")) advance();
    const bool is_alias = ahead(1).is("=");
    if (is_alias) {
      found_.name = identifier(here());
      at_ += 2;
    }
    std::string_view last_part;
    for (bool after_word = false; at_ < end_ && !here().is(";") && !here().opens(); advance()) {
      if (!is_alias && here().is("=")) return;
      if (after_word && here().is_word() && here().starts_line) break;
      after_word = here().is_word();
      if (after_word) last_part = identifier(here());
    }
    if (!is_alias && here().opens()) return;
    found_.kind = is_alias ? Declaration::Kind::alias : Declaration::Kind::directive;
    found_.attributes = {last_part};
    is_complete_ = here().is_word();
  }

  void read_namespace_name() {
    found_.kind = Declaration::Kind::name_space;
    for (advance(); here().is_word(); advance()) {
      found_.name += identifier(here());
      advance();
      if (!here().is(".")) break;
      found_.name += '.';
    }
  }

  void read_type_name() {
    found_.kind = Declaration::Kind::type;
    if (is_type_keyword(ahead(1))) advance();  // As in `record struct`.
    advance();
    found_.name = identifier(here());
    advance();
    if (!here().is("<")) return;
    int arity = 1;
    for (; at_ < end_ && !here().is(">") && !here().is("{"); advance()) arity += here().is(",") ? 1 : 0;
    found_.name += '`' + std::to_string(arity);
  }

  [[nodiscard]] bool ends_header() const {
    return here().is("{") || here().is(";") || here().is("=") || here().is("=>");
  }

  /// The name is the word before the parameters. Other parentheses are tuples: first, or among type arguments.
  void read_method_name() {
    const std::size_t result_at = at_;
    std::size_t word_at = 0;
    int angles = 0;
    for (; !is_cut_off() && !ends_header(); advance()) {
      if (here().is("operator")) {
        while (at_ < end_ && !here().opens()) advance();
        return;
      }
      angles += static_cast<int>(here().is("<")) - static_cast<int>(here().is(">"));
      if (angles != 0) continue;
      if (here().is_word()) word_at = at_;
      if (!here().is("(") || word_at <= result_at) continue;
      found_.kind = Declaration::Kind::method;
      found_.name = identifier(tokens_[word_at]);
      found_.name_at = word_at;
      found_.parameters_at = at_;
      found_.is_generic = at_ > word_at + 1;
      return;
    }
  }

  void read_rest() {
    if (is_complete_) return;
    while (!is_cut_off() && !ends_header()) advance();
    if (here().is("{")) {
      found_.body_at = at_;
      advance();
      return;
    }
    while (!is_cut_off() && !here().is(";") && !here().is_access()) advance();
    if (here().is(";")) advance();
  }

  const Tokens& tokens_;
  std::size_t begin_;
  std::size_t end_;
  std::size_t at_;
  bool is_complete_ = false;  ///< It ends here, although its semicolon is missing.
  Declaration found_;
};

}  // namespace

Declaration declaration_at(const Tokens& tokens, std::size_t begin, std::size_t end) {
  return DeclarationReader(tokens, begin, end).read();
}

}  // namespace heaplight::runners::dotnet::source
