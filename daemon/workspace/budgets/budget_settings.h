// The budgets of heaplight.toml, which docs/budgets.md describes.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/workspace/settings/selector.h"
#include "daemon/workspace/settings/setting.h"

namespace heaplight::workspace {

struct LimitKind {
  std::string_view key;
  std::string_view metric;
  std::string_view verb;  ///< What a test does with the amount.
  bool is_in_bytes = true;
};

inline constexpr std::array<LimitKind, 4> limit_kinds = {{{"bytes", "alloc_space", "allocates"},
                                                          {"objects", "alloc_objects", "allocates", false},
                                                          {"peak", "peak_space", "peaks at"},
                                                          {"leaks", "leak_space", "leaks"}}};

struct Limit {
  const LimitKind* kind = nullptr;
  std::int64_t value = 0;
  double tolerance_percent = 0;
  Setting setting;

  /// With the tolerance.
  [[nodiscard]] std::int64_t allowed() const;
};

struct Budget {
  Selector selector;
  std::vector<Limit> limits;  ///< At least one.
  int line = 0;
};

/// Throws UserError, which names the file and the line.
std::vector<Budget> read_budgets(const std::filesystem::path& settings_file);
/// The same for what the file is about to hold.
std::vector<Budget> parse_budgets(const std::filesystem::path& settings_file, std::string_view bytes);

/// Of each kind, the limit of the closest budget that has one.
std::vector<const Limit*> limits_for(const std::vector<Budget>& budgets, const std::string& test_name,
                                     const std::filesystem::path& test_file);

}  // namespace heaplight::workspace
