#include "daemon/profile/line_match.h"

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <utility>

namespace heaplight::profile {
namespace {

/// FNV-1a of nothing.
constexpr std::uint32_t blank_line = 0x811C9DC5;

// These two keep the work linear in the length of the files, whatever is in them.
constexpr int deepest_split = 8;
constexpr std::size_t most_table_cells = 4 << 20;

/// Indexes from `begin` to just before `end`.
struct Lines {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

struct Pair {
  std::size_t before = 0;
  std::size_t after = 0;
};

/// The longest subsequence of `pairs`, which ascend in `before`, that ascends in `after` too.
std::vector<Pair> longest_in_order(const std::vector<Pair>& pairs) {
  std::vector<std::size_t> ends;
  std::vector<std::size_t> previous(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    auto end = std::ranges::lower_bound(ends, pairs[i].after, {}, [&](std::size_t at) { return pairs[at].after; });
    if (end == ends.end()) end = ends.insert(end, i);
    *end = i;
    if (end != ends.begin()) previous[i] = *(end - 1);
  }
  std::vector<Pair> chain(ends.size());
  for (std::size_t left = chain.size(), at = ends.empty() ? 0 : ends.back(); left > 0; at = previous[at]) {
    chain[--left] = pairs[at];
  }
  return chain;
}

/// A patience diff: lines that each version has once anchor the rest, since a `}` could be any `}`.
class LineMatcher {
 public:
  LineMatcher(const LineHashes& before, const LineHashes& after)
      : before_(before), after_(after), matches_(before.size()), is_taken_(after.size()) {}

  std::vector<MatchedLine> match() {
    const Lines before{0, before_.size()};
    const Lines after{0, after_.size()};
    const std::vector<Pair> unique = unique_pairs(before, after);
    const std::vector<Pair> anchors = longest_in_order(unique);
    // Code that moved is found before the gaps are, or they would take its braces for their own.
    for (const Pair& pair : unique) link(pair);
    for (const Pair& pair : unique) {
      if (!std::ranges::binary_search(anchors, pair.before, {}, &Pair::before)) extend(pair);
    }
    match_between(anchors, before, after, 0);
    pair_edited_lines();
    return std::move(matches_);
  }

 private:
  [[nodiscard]] bool is_free(Pair pair) const { return matches_[pair.before].line == 0 && !is_taken_[pair.after]; }
  [[nodiscard]] bool fits(Pair pair) const { return before_[pair.before] == after_[pair.after] && is_free(pair); }

  void link(Pair pair) {
    matches_[pair.before] = {static_cast<std::uint32_t>(pair.after + 1), before_[pair.before] != after_[pair.after]};
    is_taken_[pair.after] = true;
  }

  /// Links the equal lines on both sides of a pair.
  void extend(Pair pair) {
    for (Pair at = pair; ++at.before < before_.size() && ++at.after < after_.size() && fits(at);) link(at);
    for (Pair at = pair; at.before-- > 0 && at.after-- > 0 && fits(at);) link(at);
  }

  [[nodiscard]] std::vector<Pair> unique_pairs(Lines before, Lines after) const {
    struct Seen {
      std::size_t in_before = 0;
      std::size_t in_after = 0;
      std::size_t place_after = 0;
    };
    std::unordered_map<std::uint32_t, Seen> seen;
    for (std::size_t i = before.begin; i < before.end; ++i) ++seen[before_[i]].in_before;
    for (std::size_t i = after.begin; i < after.end; ++i) {
      Seen& line = seen[after_[i]];
      ++line.in_after;
      line.place_after = i;
    }
    std::vector<Pair> pairs;
    for (std::size_t i = before.begin; i < before.end; ++i) {
      const Seen& line = seen[before_[i]];
      if (line.in_before == 1 && line.in_after == 1 && before_[i] != blank_line && fits({i, line.place_after})) {
        pairs.push_back({i, line.place_after});
      }
    }
    return pairs;
  }

  void match_between(const std::vector<Pair>& anchors, Lines before, Lines after, int depth) {
    for (const Pair& anchor : anchors) {
      link(anchor);
      match_gap({before.begin, anchor.before}, {after.begin, anchor.after}, depth);
      before.begin = anchor.before + 1;
      after.begin = anchor.after + 1;
    }
    match_gap(before, after, depth);
  }

  void match_gap(Lines before, Lines after, int depth) {
    const auto has_both = [&] { return before.size() > 0 && after.size() > 0; };
    while (has_both() && fits({before.begin, after.begin})) link({before.begin++, after.begin++});
    while (has_both() && fits({before.end - 1, after.end - 1})) link({--before.end, --after.end});
    if (!has_both()) return;
    const std::vector<Pair> anchors =
        depth < deepest_split ? longest_in_order(unique_pairs(before, after)) : std::vector<Pair>();
    if (!anchors.empty()) {
      match_between(anchors, before, after, depth + 1);
    } else if (before.size() * after.size() <= cells_left_) {
      cells_left_ -= before.size() * after.size();
      match_longest_common(before, after);
    }
  }

  void match_longest_common(Lines before, Lines after) {
    std::vector<std::uint32_t> table((before.size() + 1) * (after.size() + 1));
    const auto longest_from = [&](std::size_t i, std::size_t j) -> std::uint32_t& {
      return table[(i - before.begin) * (after.size() + 1) + j - after.begin];
    };
    for (std::size_t i = before.end; i-- > before.begin;) {
      for (std::size_t j = after.end; j-- > after.begin;) {
        longest_from(i, j) =
            fits({i, j}) ? longest_from(i + 1, j + 1) + 1 : std::max(longest_from(i + 1, j), longest_from(i, j + 1));
      }
    }
    for (std::size_t i = before.begin, j = after.begin; i < before.end && j < after.end;) {
      if (fits({i, j})) {
        link({i++, j++});
      } else {
        ++(longest_from(i + 1, j) >= longest_from(i, j + 1) ? i : j);
      }
    }
  }

  /// Where new lines took the place of old ones, the first is taken for the first, and so on. Blank lines do not count.
  void pair_edited_lines() {
    for (std::size_t i = 0; i < before_.size(); ++i) {
      Lines old_lines{i, i};
      while (i < before_.size() && matches_[i].line == 0) old_lines.end = ++i;
      if (old_lines.size() == 0) continue;
      Lines new_lines{old_lines.begin == 0 ? 0 : matches_[old_lines.begin - 1].line};
      for (new_lines.end = new_lines.begin; new_lines.end < after_.size() && !is_taken_[new_lines.end];)
        ++new_lines.end;
      const bool ends_alike = new_lines.end == (i < before_.size() ? matches_[i].line - 1 : after_.size());
      if (!ends_alike && old_lines.size() != new_lines.size()) continue;
      while (old_lines.size() > 0 && new_lines.size() > 0) {
        const bool is_old_blank = before_[old_lines.begin] == blank_line;
        if (is_old_blank == (after_[new_lines.begin] == blank_line)) {
          link({old_lines.begin++, new_lines.begin++});
        } else {
          ++(is_old_blank ? old_lines : new_lines).begin;
        }
      }
    }
  }

  const LineHashes& before_;
  const LineHashes& after_;
  std::vector<MatchedLine> matches_;
  std::vector<bool> is_taken_;
  std::size_t cells_left_ = most_table_cells;
};

}  // namespace

LineHashes hash_lines(std::string_view text) {
  LineHashes hashes;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    std::uint32_t hash = blank_line;
    for (const char byte : line) {
      if (byte != ' ' && byte != '\t' && byte != '\r') hash = (hash ^ static_cast<unsigned char>(byte)) * 0x01000193;
    }
    hashes.push_back(hash);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return hashes;
}

std::vector<MatchedLine> match_lines(const LineHashes& before, const LineHashes& after) {
  return LineMatcher(before, after).match();
}

}  // namespace heaplight::profile
