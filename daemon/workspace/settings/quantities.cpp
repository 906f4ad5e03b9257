#include "daemon/workspace/settings/quantities.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>
#include <string>

#include "protocol/text.h"

namespace heaplight::workspace {
namespace {

struct Unit {
  std::string_view name;
  double size = 1;
};

/// Leaves room to add any tolerance that makes sense.
constexpr double largest = 1e18;

bool is_grouped_in_thousands(std::string_view digits) {
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if ((digits[i] == ',') != (i > 0 && (digits.size() - i) % 4 == 0)) return false;
  }
  return digits.size() % 4 != 0;
}

/// `is_whole` allows no fraction of the smallest unit, and so allows commas there: "1,500 MB" might mean 1.5.
std::optional<double> parse_amount(std::string_view text, std::span<const Unit> units, bool is_whole) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  std::string digits(text.substr(0, text.find_first_not_of("0123456789.,_")));
  std::string name = ascii_lowercase(text.substr(digits.size()));
  std::erase(name, ' ');
  const auto unit = std::ranges::find(units, name, &Unit::name);
  if (unit == units.end()) return std::nullopt;
  std::erase(digits, '_');
  if (is_whole && unit->size == 1) {
    if (digits.find('.') != std::string::npos) return std::nullopt;
    if (is_grouped_in_thousands(digits)) std::erase(digits, ',');
  }
  double amount = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), amount);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return amount * unit->size <= largest ? std::optional(amount * unit->size) : std::nullopt;
}

std::optional<std::int64_t> rounded(std::optional<double> amount) {
  return amount ? std::optional<std::int64_t>(std::llround(*amount)) : std::nullopt;
}

}  // namespace

std::optional<std::int64_t> parse_bytes(std::string_view text) {
  constexpr Unit units[] = {{""},           {"b"},        {"bytes"},       {"kb", 1e3},     {"mb", 1e6},
                            {"gb", 1e9},    {"tb", 1e12}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30},
                            {"tib", 0x1p40}};
  return rounded(parse_amount(text, units, true));
}

std::optional<std::int64_t> parse_count(std::string_view text) {
  constexpr Unit units[] = {{""}, {"object"}, {"objects"}};
  return rounded(parse_amount(text, units, true));
}

std::optional<std::int64_t> parse_duration_ms(std::string_view text) {
  constexpr Unit units[] = {{"", 1e3}, {"ms"}, {"s", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}};
  const std::optional<double> amount = parse_amount(text, units, false);
  // Rounding to 0 would turn the shortest timeout into none.
  return amount > 0.0 ? rounded(std::max(*amount, 1.0)) : rounded(amount);
}

std::optional<double> parse_percent(std::string_view text) {
  constexpr Unit units[] = {{"%"}};
  return text == "0" ? 0 : parse_amount(text, units, false);
}

}  // namespace heaplight::workspace
