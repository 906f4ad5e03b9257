// Writes what tests measured into heaplight.toml, and changes nothing else in it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/generated/messages.h"

namespace heaplight::workspace {

struct Measured {
  std::string name;
  std::filesystem::path file;
  /// Empty for a test that did not run to its end, or at all. A limit that it shares is then never lowered.
  std::vector<messages::MetricTotal> totals;
};

/// What the settings file, which holds `bytes`, should hold. Each limit becomes the most that a test under it measured.
/// If there are no budgets, each test gets one. Throws UserError.
std::string with_measured_budgets(const std::filesystem::path& settings_file, std::string_view bytes,
                                  const std::vector<Measured>& tests);

/// Replaces the file in one step, or makes it. Returns whether anything changed.
bool update_budgets(const std::filesystem::path& settings_file, const std::vector<Measured>& tests);

}  // namespace heaplight::workspace
