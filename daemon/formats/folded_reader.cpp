#include "daemon/formats/folded_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <charconv>
#include <cmath>
#include <deque>
#include <utility>

#include "protocol/error.h"

namespace heaplight::formats {
namespace {

/// The lines of one kind that the user should hear about.
struct Tally {
  std::size_t count = 0;
  std::size_t first = 0;

  void add(std::size_t line_number) {
    if (count++ == 0) first = line_number;
  }

  [[nodiscard]] std::string text() const {
    return count == 1 ? fmt::format("1 line (line {})", first) : fmt::format("{} lines (from line {})", count, first);
  }
};

bool starts_like_number(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  return !word.empty() && is_digit(word.front());
}

template <class Number>
bool parse_whole(std::string_view word, Number& number) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size();
}

/// What is before the last word, and that word.
std::pair<std::string_view, std::string_view> split_last_word(std::string_view line) {
  const std::size_t start = line.find_last_of(" \t") + 1;
  return {trimmed(line.substr(0, start)), line.substr(start)};
}

class FoldedReader {
 public:
  explicit FoldedReader(Lines& lines) : lines_(lines) {
    profile_.format = "folded";
    profile_.metrics = {{"samples", "count"}};
  }

  std::optional<ImportedProfile> read(const std::function<bool()>& is_foreign) && {
    for (; !lines_.has_ended(); lines_.advance()) {
      if (is_foreign()) return std::nullopt;
      read_line(lines_.line());
    }
    const std::size_t stacks = profile_.sample_stacks.size();
    // Any text has a line or two that end in a number. Few have one with a stack's semicolons too.
    if (stacks == 0 || stacks * (has_callers_ ? 4 : 1) < skipped_.count - comments_) return std::nullopt;
    if (bad_value_) throw UserError(*bad_value_, "Write it in plain digits, with no separators and no unit.");
    warn(skipped_, "not in the form `root;…;leaf VALUE`, which Heaplight skipped",
         "If they are stacks, end each with a space and its value.");
    warn(rounded_, "with a fraction, which Heaplight rounded",
         "Write whole numbers, in a smaller unit if need be, and with no thousands separator.");
    warn(with_two_numbers_, "ending in two numbers, of which Heaplight took the first as part of a name",
         "If that is wrong, give each line one value, with no spaces in it.");
    profile_.stacks.finish();
    return std::move(profile_);
  }

 private:
  void read_line(std::string_view line) {
    const bool is_comment = line.starts_with('#') || line.starts_with("//");
    comments_ += is_comment ? 1 : 0;
    auto [frames, word] = split_last_word(line);
    const std::optional<std::int64_t> value = is_comment || frames.empty() ? std::nullopt : value_of(word, frames);
    if (!value) return skipped_.add(lines_.number());

    if (const auto [name, last] = split_last_word(frames); !name.empty() && std::ranges::all_of(last, is_digit)) {
      with_two_numbers_.add(lines_.number());
    }
    stack_.clear();
    while (!frames.empty()) {
      const std::size_t size = std::min(frames.find(';'), frames.size());
      if (const std::string_view name = trimmed(frames.substr(0, size)); !name.empty())
        stack_.push_back(index_of(name));
      frames.remove_prefix(std::min(size + 1, frames.size()));
    }
    has_callers_ = has_callers_ || stack_.size() > 1;
    profile_.metrics[0].values.push_back(*value);
    profile_.add_sample(stack_, lines_.input());
  }

  std::optional<std::int64_t> value_of(std::string_view word, std::string_view frames) {
    if (word.starts_with('+')) word.remove_prefix(1);
    if (std::int64_t whole = 0; parse_whole(word, whole)) return whole;
    if (!starts_like_number(word)) return std::nullopt;
    if (double number = 0; parse_whole(word, number) && std::abs(number) < 0x1p62) {
      if (number != std::round(number)) rounded_.add(lines_.number());
      return std::llround(number);
    }
    // Skipping these would lose the very lines whose values are large enough for a separator.
    if (!bad_value_ && frames.find(';') != std::string_view::npos) {
      bad_value_ = fmt::format("The value `{:.40}` on line {} of {} is not a number that Heaplight can read.", word,
                               lines_.number(), lines_.input().name());
    }
    return bad_value_ ? std::optional<std::int64_t>(0) : std::nullopt;
  }

  /// Of the function and of its only location.
  std::uint32_t index_of(std::string_view name) {
    if (const auto known = indexes_.find(name); known != indexes_.end()) return known->second;
    lines_.input().charge(2 * sizeof(ImportedProfile::Location) + name.size());
    const std::uint32_t index = profile_.add_function({std::string(name)}, lines_.input());
    profile_.locations.push_back({.lines = {{index}}});
    indexes_.emplace(names_.emplace_back(name), index);
    return index;
  }

  void warn(const Tally& lines, std::string_view what, std::string next_step) {
    if (lines.count == 0) return;
    profile_.notes.push_back({messages::NoteLevel::warning,
                              fmt::format("{} has {} {}.", lines_.input().name(), lines.text(), what),
                              std::move(next_step)});
  }

  Lines& lines_;
  ImportedProfile profile_;
  std::deque<std::string> names_;  ///< The keys of `indexes_`, which a deque never moves.
  boost::unordered_flat_map<std::string_view, std::uint32_t, std::hash<std::string_view>> indexes_;
  std::vector<std::uint32_t> stack_;
  Tally skipped_;
  Tally rounded_;
  Tally with_two_numbers_;
  std::size_t comments_ = 0;
  bool has_callers_ = false;
  std::optional<std::string> bad_value_;
};

}  // namespace

std::optional<ImportedProfile> read_folded(Lines& lines, const std::function<bool()>& is_foreign) {
  return FoldedReader(lines).read(is_foreign);
}

}  // namespace heaplight::formats
