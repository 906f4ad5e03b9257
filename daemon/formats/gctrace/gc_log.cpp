#include "daemon/formats/gctrace/gc_log.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <utility>

#include "protocol/stable_hash.h"

namespace heaplight::formats {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view no_break_space = "\xC2\xA0";
/// Each is part of one write, so no other output can tear it.
constexpr std::string_view gc_tail = "ms cpu,";
constexpr std::string_view scavenger_tails[] = {"% util", ", consumed:"};

/// Every line of any text file comes through here, and this is several times quicker than `find`.
bool holds(std::string_view text, std::string_view part) {
  return memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

/// Undoes what JSON, XML and web pages do to the characters of the runtime's lines.
std::string unescaped(std::string_view text) {
  constexpr std::pair<std::string_view, char> escapes[] = {{R"(\u003e)", '>'},   {R"(\u003E)", '>'}, {R"(\u002b)", '+'},
                                                           {R"(\u002B)", '+'},   {R"(\/)", '/'},     {"&gt;", '>'},
                                                           {no_break_space, ' '}};
  std::string result;
  while (!text.empty()) {
    const auto* escape = std::ranges::find_if(escapes, [&](const auto& any) { return text.starts_with(any.first); });
    const bool is_escape = escape != std::end(escapes);
    result += is_escape ? escape->second : text.front();
    text.remove_prefix(is_escape ? escape->first.size() : 1);
  }
  return result;
}

/// The `[812]:` of syslog and the journal, the `[pod/web-1/app]` of kubectl, or the `web-1  |` of Compose.
std::string_view writer_in(std::string_view prefix) {
  if (const std::size_t end = prefix.find("]:"); end != nowhere) {
    const std::size_t start = prefix.rfind('[', end);
    const bool follows_name = start != nowhere && start > 0 && prefix[start - 1] != ' ';
    const std::string_view id = follows_name ? prefix.substr(start + 1, end - start - 1) : "";
    if (!id.empty() && std::ranges::all_of(id, is_digit)) return id;
  }
  if (prefix.starts_with("[pod/")) return prefix.substr(0, prefix.find(']'));
  const std::size_t bar = prefix.find(" | ");
  const std::string_view name = bar != nowhere ? trimmed(prefix.substr(0, bar)) : "";
  return name.empty() || is_digit(name.front()) || name.find_first_of(" :") != nowhere ? "" : name;
}

bool starts_with_scavenger_tail(std::string_view text) {
  return std::ranges::any_of(scavenger_tails, [&](std::string_view tail) {
    // Not "% utilized".
    return text.starts_with(tail) &&
           std::isalpha(static_cast<unsigned char>(text.substr(tail.size()).empty() ? ' ' : text[tail.size()])) == 0;
  });
}

void read_text(GcLog& log, std::string_view text, const Lines& lines) {
  const auto add = [&]<class Line>(std::deque<GcLog::Entry<Line>>& entries, const Line& line, std::size_t prefix_size) {
    constexpr std::size_t longest_prefix = 300;
    const std::string_view writer = writer_in(text.substr(0, std::min(prefix_size, longest_prefix)));
    lines.input().charge(sizeof(GcLog::Entry<Line>));
    entries.push_back({line, writer.empty() ? 0 : stable_hash(writer), log.collections.size() + log.scavenges.size()});
  };
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t position = text.size() - rest.size();
    if (rest.front() == 'g' && starts_like_gc_line(rest)) {
      if (const std::optional<GcLine> line = take_gc_line(rest)) {
        add(log.collections, *line, position);
        log.torn_collections.add_whole();
        continue;
      }
      log.torn_collections.add_head(lines.number());
    } else if (rest.front() == 's' && starts_like_scavenger_line(rest)) {
      if (const std::optional<ScavengerLine> line = take_scavenger_line(rest)) {
        add(log.scavenges, *line, position);
        log.torn_scavenges.add_whole();
        continue;
      }
      log.torn_scavenges.add_head(lines.number());
    } else if (rest.starts_with(gc_tail)) {
      log.torn_collections.add_tail(lines.number());
    } else if (!log.scavenges.empty() && starts_with_scavenger_tail(rest)) {
      // Without a whole line to show that the scavenger is traced, these words are likelier to be the program's.
      log.torn_scavenges.add_tail(lines.number());
    }
    rest.remove_prefix(1);
  }
}

}  // namespace

void TornLines::add_head(std::size_t line_number) {
  if (count_++ == 0) first_line_ = line_number;
  awaits_tail_ = true;
}

void TornLines::add_tail(std::size_t line_number) {
  if (!awaits_tail_) add_head(line_number);
  awaits_tail_ = false;
}

void GcLog::read(const Lines& lines) {
  const std::string_view line = lines.line();
  if (holds(line, no_break_space)) return read_text(*this, unescaped(line), lines);
  // Lines of folded stacks are long and many, and have a space only before their value.
  if (line.find(' ') == line.rfind(' ') && line.size() > 40) return;
  if (holds(line, "GC forced")) ++periodic_count;
  constexpr std::string_view signs[] = {"gc ", "scvg", "scav ", gc_tail, scavenger_tails[0], scavenger_tails[1]};
  if (std::ranges::none_of(signs, [&](std::string_view sign) { return holds(line, sign); })) return;
  if (holds(line, "\\") || holds(line, "&gt;")) return read_text(*this, unescaped(line), lines);
  read_text(*this, line, lines);
}

}  // namespace heaplight::formats
