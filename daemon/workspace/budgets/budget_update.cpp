#include "daemon/workspace/budgets/budget_update.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "daemon/views/figures.h"
#include "daemon/workspace/budgets/verdict.h"
#include "protocol/file.h"
#include "protocol/text.h"
#include "protocol/utf16.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// A file's text as UTF-8, with its own line ends and byte order mark, and the way back to its encoding.
class EditedText {
 public:
  explicit EditedText(std::string_view bytes) : wide_order_(utf16_order(bytes)), text_(bytes) {
    if (!wide_order_) return;
    std::u16string units;
    const std::size_t high = wide_order_ == std::endian::big ? 0 : 1;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
      units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high]) << 8 |
                                     static_cast<unsigned char>(bytes[at + 1 - high]));
    }
    // A path is the one converter that the standard library still has.
    text_ = fs::path(units).string();
  }

  [[nodiscard]] std::string bytes() const {
    if (!wide_order_) return text_;
    std::string wide;
    for (const char16_t unit : fs::path(text_).u16string()) {
      const auto high = static_cast<char>(unit >> 8);
      const auto low = static_cast<char>(unit & 0xFF);
      wide += wide_order_ == std::endian::big ? std::string{high, low} : std::string{low, high};
    }
    return wide;
  }

  /// The value is a number or an amount in quotes, so it has no quote within it.
  void replace_value(const Setting& setting, std::string_view value) {
    const std::size_t start = offset_of(setting);
    const std::size_t content = std::min(text_.find_first_not_of("\"'", start), text_.size());
    const std::size_t end = content > start ? text_.find(text_[start], content) + (content - start)
                                            : text_.find_first_of(" \t\r\n,}#", start);
    text_.replace(start, end - start, value);
  }

  /// After an empty line. `lines` end with `\n`.
  void append(std::string_view lines) {
    const std::size_t first_end = text_.find_first_of("\r\n");
    std::string line_end = first_end == std::string::npos ? "\n" : text_.substr(first_end, 2);
    if (line_end != "\r\n") line_end.resize(1);
    if (!text_.empty() && text_ != byte_order_mark) {
      if (!text_.ends_with('\n') && !text_.ends_with('\r')) text_ += line_end;
      if (!text_.ends_with(line_end + line_end)) text_ += line_end;
    }
    for (const char letter : lines) text_ += letter == '\n' ? line_end : std::string(1, letter);
  }

 private:
  [[nodiscard]] std::size_t offset_of(const Setting& setting) const {
    std::size_t at = text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    for (int line = 1; line < setting.line && at < text_.size(); ++at) {
      if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) ++line;
    }
    for (int column = 1; column < setting.column && at < text_.size();) {
      if ((static_cast<unsigned char>(text_[++at]) & 0xC0) != 0x80) ++column;
    }
    return at;
  }

  std::optional<std::endian> wide_order_;
  std::string text_;
};

/// Exact, since a rounded size would be a tolerance that nobody asked for.
std::string toml_integer(std::int64_t value) {
  std::string digits = views::count_text(value);
  std::ranges::replace(digits, ',', '_');
  return digits;
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : valid_utf8(text)) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += code < 0x20 || code == 0x7F ? fmt::format("\\u{:04X}", code) : std::string(1, letter);
  }
  return quoted + '"';
}

void add_budgets(const fs::path& folder, const std::vector<Measured>& tests, EditedText& text) {
  for (const Measured& test : tests) {
    std::string limits;
    for (const LimitKind& kind : limit_kinds) {
      const messages::MetricTotal* total = total_for(kind, test.totals);
      if (total != nullptr) limits += fmt::format("{} = {}\n", kind.key, toml_integer(total->total));
    }
    if (limits.empty()) continue;
    text.append(fmt::format("[[budget]]\nname = {}\nfile = {}\n{}", toml_string(test.name),
                            toml_string(test.file.lexically_relative(folder).native()), limits));
  }
}

void set_limits(const std::vector<Budget>& budgets, const std::vector<Measured>& tests, EditedText& text) {
  const auto is_later = [](const Limit* one, const Limit* other) {
    return std::pair(one->setting.line, one->setting.column) > std::pair(other->setting.line, other->setting.column);
  };
  // The last first, so that no change moves a value that is yet to be changed.
  std::map<const Limit*, std::int64_t, decltype(is_later)> most;
  for (const Measured& test : tests) {
    for (const Limit* limit : limits_for(budgets, test.name, test.file)) {
      const messages::MetricTotal* total = total_for(*limit->kind, test.totals);
      most[limit] = std::max(most[limit], total != nullptr ? total->total : limit->value);
    }
  }
  for (const auto& [limit, value] : most) {
    if (value != limit->value) text.replace_value(limit->setting, toml_integer(value));
  }
}

}  // namespace

std::string with_measured_budgets(const fs::path& settings_file, std::string_view bytes,
                                  const std::vector<Measured>& tests) {
  const std::vector<Budget> budgets = parse_budgets(settings_file, bytes);
  try {
    EditedText text(bytes);
    if (budgets.empty()) add_budgets(settings_file.parent_path(), tests, text);
    set_limits(budgets, tests, text);
    std::string updated = text.bytes();
    parse_budgets(settings_file, updated);
    return updated;
  } catch (const std::runtime_error&) {
    throw UserError(fmt::format("Cannot update {} without spoiling it, so it is as it was.", settings_file.string()),
                    "Save it as UTF-8, with each budget under a `[[budget]]` of its own.");
  }
}

bool update_budgets(const fs::path& settings_file, const std::vector<Measured>& tests) {
  // Read afresh, since the user may have edited it while the tests ran.
  std::error_code ignored;
  const std::string bytes = fs::exists(settings_file, ignored) ? read_settings_bytes(settings_file) : "";
  const std::string updated = with_measured_budgets(settings_file, bytes, tests);
  if (updated == bytes) return false;
  OutputFile output(settings_file);
  output.write(updated);
  output.publish();
  return true;
}

}  // namespace heaplight::workspace
