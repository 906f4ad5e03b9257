#include "runners/go/recording/hooks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <vector>

#include "runners/go/source/functions.h"
#include "runners/go/source/lexer.h"

namespace heaplight::runners::go {
namespace {

struct Edit {
  std::size_t offset = 0;
  std::string text;
  std::size_t replaced = 0;
};

std::string edited(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, &Edit::offset);
  std::string result;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    // The lexer closes brackets that the text leaves open, and those are nowhere in it.
    if (edit.offset < done || edit.offset + edit.replaced > text.size()) continue;
    result.append(text.substr(done, edit.offset - done)).append(edit.text);
    done = edit.offset + edit.replaced;
  }
  return result.append(text.substr(done));
}

/// What comes before `T` in this file: "testing.", another name for the package, or nothing.
std::string testing_qualifier(const Tokens& tokens) {
  for (std::size_t index = 1; index < tokens.size() && !tokens[index].is("func"); ++index) {
    if (!tokens[index].is("\"testing\"") && !tokens[index].is("`testing`")) continue;
    const Token& before = tokens[index - 1];
    if (before.is(".")) return "";
    if (before.is_word() && !before.is("import") && !before.is("_")) return fmt::format("{}.", before.text);
  }
  return "testing.";
}

bool is_named(const Parameter& parameter) { return !parameter.name.empty() && parameter.name != "_"; }

void hook_test(const Function& function, const std::string& qualifier, std::vector<Edit>& edits) {
  const auto is = [&](std::string_view prefix, std::string_view type) {
    return function.name.starts_with(prefix) && function.parameters.size() == 1 &&
           function.parameters[0].type == fmt::format("*{}{}", qualifier, type);
  };
  const bool is_test = is("Test", "T") || is("Fuzz", "F");
  if (is_test && is_named(function.parameters[0])) {
    edits.push_back({function.body_offset, fmt::format("heaplightEnterTest({});", function.parameters[0].name)});
  } else if (is_test || (is("Benchmark", "B") && !is_named(function.parameters[0])) ||
             (function.name.starts_with("Example") && function.parameters.empty())) {
    edits.push_back({function.body_offset,
                     fmt::format("defer heaplightLeaveFunction(heaplightEnterFunction(\"{}\"));", function.name)});
  }
}

/// The index after `NAME *testing.B`, if that starts at `index`; otherwise 0.
std::size_t after_benchmark_variable(const Tokens& tokens, std::size_t index, const std::string& qualifier) {
  if (!tokens[index].is_word() || tokens[index].is("_") || !tokens[index + 1].is("*")) return 0;
  if (qualifier.empty()) return tokens[index + 2].is("B") ? index + 3 : 0;
  const bool matches = tokens[index + 2].is(std::string_view(qualifier).substr(0, qualifier.size() - 1)) &&
                       tokens[index + 3].is(".") && tokens[index + 4].is("B");
  return matches ? index + 5 : 0;
}

/// Whether the brackets at `opening` hold the parameters of a function or method, and are followed by its body.
bool is_signature(const Tokens& tokens, std::size_t opening) {
  if (opening == 0 || !tokens[opening].is("(") || !tokens[tokens[opening].next].is("{")) return false;
  if (!tokens[opening - 1].is("func")) return tokens[opening - 1].is_word();
  // In `[]func(b *testing.B){…}` and `func() func(b *testing.B) {…}` it is a type, and the braces are another's.
  return opening < 2 || !(tokens[opening - 2].is("]") || tokens[opening - 2].is(")"));
}

void hook_loop(const Tokens& tokens, std::size_t variable, std::vector<Edit>& edits) {
  if (variable < 3 || !tokens[variable - 1].is("for") || !tokens[variable + 5].is("{")) return;
  // The loop keeps its form, by which the compiler knows it, and its label.
  const bool has_label = tokens[variable - 2].is(":") && tokens[variable - 3].is_word() &&
                         (tokens[variable - 4].is(";") || tokens[variable - 4].is("{")) &&
                         !tokens[variable - 3].is("default");
  const Token& closing = tokens[tokens[variable + 5].next - 1];
  if (!closing.is("}") || closing.offset <= tokens[variable + 5].offset) return;
  const std::string_view name = tokens[variable].text;
  edits.push_back({tokens[variable - (has_label ? 3 : 1)].offset, fmt::format("heaplightEnterLoop({});", name)});
  edits.push_back({closing.offset + 1, fmt::format(";heaplightLeaveLoop({})", name)});
}

void hook_benchmarks(const Tokens& tokens, const std::string& qualifier, std::vector<Edit>& edits) {
  std::set<std::string_view> variables;
  for (std::size_t index = 1; index < tokens.size(); ++index) {
    const std::size_t after = after_benchmark_variable(tokens, index, qualifier);
    if (after == 0) continue;
    variables.insert(tokens[index].text);
    // Any function that b.Run would take may be a round. Others are left alone, as a `defer` stops inlining.
    if (tokens[after].is(")") && is_signature(tokens, index - 1)) {
      edits.push_back({tokens[after + 1].offset + 1,
                       fmt::format("defer heaplightLeaveRound(heaplightEnterRound({}));", tokens[index].text)});
    }
  }
  // The hooks take any value that has the method, so a variable of the same name and another type does no harm.
  for (std::size_t index = 1; index < tokens.size(); ++index) {
    const Token &variable = tokens[index], &method = tokens[index + 2], &closing = tokens[index + 4];
    if (!variables.contains(variable.text) || tokens[index - 1].is(".") || !tokens[index + 1].is(".") ||
        !tokens[index + 3].is("(") || !closing.is(")") || closing.line != variable.line) {
      continue;
    }
    if (method.is("Loop")) {
      hook_loop(tokens, index, edits);
    } else if (method.is("ResetTimer") || method.is("StartTimer") || method.is("StopTimer")) {
      edits.push_back({variable.offset, fmt::format("heaplight{}({}", method.text, variable.text),
                       closing.offset - variable.offset});
    }
  }
}

}  // namespace

std::string with_test_hooks(std::string_view text) {
  const Tokens tokens(text);
  const std::string qualifier = testing_qualifier(tokens);
  std::vector<Edit> edits;
  for (const Function& function : outline_of(text).functions) {
    if (function.receiver.empty()) hook_test(function, qualifier, edits);
  }
  hook_benchmarks(tokens, qualifier, edits);
  return edited(text, std::move(edits));
}

std::string with_main_hook(std::string_view text) {
  std::vector<Edit> edits;
  for (const Function& function : outline_of(text).functions) {
    if (function.name == "main" && function.receiver.empty()) {
      edits.push_back({function.body_offset, "defer heaplightLeaveMain();"});
    }
  }
  return edited(text, std::move(edits));
}

std::string with_exit_hook(std::string_view text) {
  std::vector<Edit> edits;
  const std::size_t call = text.find("syscall.Exit(code)");
  if (call != std::string_view::npos) edits.push_back({call, "HeaplightAtExit();"});
  return edited(text, std::move(edits));
}

}  // namespace heaplight::runners::go
