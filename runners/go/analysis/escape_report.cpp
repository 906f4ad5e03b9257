#include "runners/go/analysis/escape_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <set>
#include <utility>

#include "runners/text/words.h"

namespace heaplight::runners::go {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t longest_expression = 80;
constexpr std::size_t most_steps = 12;

struct Position {
  std::string_view file;
  int line = 0;
};

/// "  from kept = t (assign) at ./e.go:28:70"
struct Step {
  std::string_view expression;
  std::string_view kind;
  Position position;
};

/// "x escapes to heap:", and the lines under it.
struct Explanation {
  Position position;
  std::string_view value;
  std::string_view destination;  ///< Of the last flow.
  std::vector<Step> steps;
};

/// Takes "file.go:line:column" off the front of `text`. After a //line directive there is no column.
std::optional<Position> take_position(std::string_view& text) {
  for (std::size_t colon = 0; (colon = text.find(':', colon + 1)) != npos;) {
    Position position{text.substr(0, colon)};
    const char* const digits = &text[colon] + 1;
    if (std::from_chars(digits, digits + (text.size() - colon - 1), position.line).ec != std::errc()) continue;
    text.remove_prefix(std::min(text.find_first_not_of(":0123456789", colon), text.size()));
    return position;
  }
  return std::nullopt;
}

std::optional<Step> read_step(std::string_view text) {
  const std::size_t end = text.rfind(") at ");
  const std::size_t start = end == npos ? npos : text.rfind(" (", end);
  if (start == npos) return std::nullopt;
  std::string_view place = text.substr(end + 5);
  return Step{text.substr(0, start), text.substr(start + 2, end - start - 2),
              take_position(place).value_or(Position{})};
}

bool is_identifier(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
  });
}

/// The compiler says that a constant in an interface escapes, but puts it in read-only data.
bool is_constant(std::string_view value) {
  if (value.starts_with('"')) {
    std::size_t at = 1;
    while (at < value.size() && value[at] != '"') at += value[at] == '\\' ? 2 : 1;
    return at + 1 == value.size();
  }
  return value == "true" || value == "false" || value.find_first_not_of("-.0123456789") == npos;
}

/// Without the compiler's names for results, and short enough for a sentence.
std::string shown(std::string_view expression) {
  std::string text(expression);
  for (std::size_t at = 0; (at = text.find('~', at)) != npos; ++at) {
    if (text[at + 1] != 'r' && text[at + 1] != 'R') continue;
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at + 2), text.size());
    if (end > at + 2) text.replace(at, end - at, "result");
  }
  if (text.size() <= longest_expression) return text;
  std::size_t end = longest_expression;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) --end;
  return text.substr(0, end) + "…";
}

/// What comes before the call's last parentheses.
std::string_view callee_of(std::string_view call) {
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t at = call.size(); call.ends_with(')') && at-- > 0;) {
    if (call[at] == '"' && (at == 0 || call[at - 1] != '\\')) is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (call[at] == ')') ++depth;
    if (call[at] == '(' && --depth == 0) return call.substr(0, at);
  }
  return call;
}

std::string assignment_reason(const Step& step, std::string_view destination) {
  const std::string_view target =
      step.expression.substr(0, std::min(step.expression.find(" = "), step.expression.find(" := ")));
  if (destination == "{heap}" && is_identifier(target)) return fmt::format("it is assigned to the global {}", target);
  if (is_identifier(destination)) return fmt::format("it is assigned to {}, which outlives it", destination);
  if (contains(target, ", ") || target == step.expression) return "it is stored by " + shown(step.expression);
  return "it is stored in " + shown(target);
}

/// Empty if the flow does not tell.
std::string reason_for(const Explanation& explanation) {
  const Step last = explanation.steps.empty() ? Step{} : explanation.steps.back();
  const std::string_view destination = explanation.destination;
  if (last.kind == "too large for stack") return "it is too large for the stack";
  if (last.kind == "non-constant size") return "its size is not a constant";
  if (last.kind == "return") return "it is returned";
  if (last.kind == "send") return "it is sent on a channel";
  if (last.kind == "key of map put" || last.kind == "map literal key") return "it is used as a map's key";
  if (last.kind == "map literal value") return "it is stored in a map";
  if (last.kind == "call parameter") {
    const std::string_view callee = callee_of(last.expression);
    return callee == "append" ? "it is appended to a slice" : "it is passed to " + shown(callee);
  }
  if (destination == "{storage for func literal}") return "it is captured by a closure that escapes";
  if (constexpr std::string_view storage = "{storage for "; destination.starts_with(storage)) {
    const std::string_view holder = destination.substr(storage.size(), destination.size() - storage.size() - 1);
    return fmt::format("it is held by {}, which escapes", shown(holder));
  }
  if (last.kind.starts_with("assign")) return assignment_reason(last, destination);
  if (explanation.value == "func literal" && explanation.steps.size() == 1) {
    return "it is run by a go statement, or deferred in a loop";
  }
  return {};
}

Escape in_words(const Explanation& explanation) {
  const std::string reason = reason_for(explanation);
  const std::string value = explanation.value == "... argument" ? "The slice of arguments" : shown(explanation.value);
  Escape escape{std::string(explanation.position.file), explanation.position.line,
                fmt::format("{} escapes to the heap{}{}", value, reason.empty() ? "" : ": ", reason)};
  for (const Step& step : explanation.steps) {
    // A spill is the allocation itself.
    if (step.kind == "spill") continue;
    const auto [file, line] = step.position;
    const bool is_elsewhere = file == explanation.position.file && line != explanation.position.line;
    escape.steps.push_back({fmt::format("{} ({})", shown(step.expression), step.kind), is_elsewhere ? line : 0});
  }
  if (escape.steps.size() > most_steps) {
    escape.steps.erase(escape.steps.begin() + most_steps / 2, escape.steps.end() - most_steps / 2);
    escape.steps[most_steps / 2 - 1] = {"…"};
  }
  return escape;
}

/// The value in "x escapes to heap:", or since Go 1.25 "x escapes to heap in F:".
std::optional<std::string_view> explained_value(std::string_view message) {
  const std::size_t end = message.rfind(" escapes to heap");
  if (end == npos || end == 0 || !message.ends_with(':')) return std::nullopt;
  return message.substr(1, end - 1);
}

}  // namespace

std::vector<Escape> read_escapes(std::string_view output) {
  constexpr std::string_view flow = "   flow: ";
  constexpr std::string_view step = "     from ";
  std::vector<Explanation> explanations;
  // The compiler explains a value once for each way in which it escapes, and the first will do.
  std::set<std::pair<std::string_view, std::string_view>> seen;
  bool is_open = false;
  while (!output.empty()) {
    const std::string_view line = output.substr(0, output.find('\n'));
    output.remove_prefix(std::min(line.size() + 1, output.size()));
    std::string_view message = line;
    const std::optional<Position> position = take_position(message);
    if (is_open && message.starts_with(flow)) {
      message.remove_prefix(flow.size());
      explanations.back().destination = message.substr(0, std::min(message.find(" ← "), message.find(" = ")));
    } else if (is_open && message.starts_with(step)) {
      if (const auto read = read_step(message.substr(step.size()))) explanations.back().steps.push_back(*read);
    } else {
      const std::optional<std::string_view> value = position ? explained_value(message) : std::nullopt;
      is_open =
          value && !is_constant(*value) && seen.emplace(line.substr(0, line.size() - message.size()), *value).second;
      if (is_open) explanations.push_back({*position, *value});
    }
  }
  std::vector<Escape> escapes;
  escapes.reserve(explanations.size());
  for (const Explanation& explanation : explanations) escapes.push_back(in_words(explanation));
  return escapes;
}

std::string without_report(std::string_view output) {
  std::string kept;
  std::string heading;
  for (const std::string& line : split(output, "\n")) {
    std::string_view message = line;
    const std::optional<Position> position = take_position(message);
    if (line.starts_with("# ")) {
      heading = line + '\n';
    } else if (!position || contains(message, " warning: ") || !message.starts_with(' ')) {
      kept += std::exchange(heading, "") + line + '\n';
    }
  }
  return kept;
}

}  // namespace heaplight::runners::go
