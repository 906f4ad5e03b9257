#include "daemon/workspace/budgets/budget_settings.h"

#include <algorithm>
#include <cmath>

#include "daemon/workspace/settings/quantities.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

double read_tolerance(const Setting& table, double otherwise) {
  const Setting* tolerance = table.find("tolerance");
  if (tolerance == nullptr) return otherwise;
  const std::optional<double> percent = parse_percent(tolerance->value);
  if (!percent) tolerance->reject_value("a percentage", R"("5%")");
  return *percent;
}

std::int64_t read_amount(const Setting& setting, const LimitKind& kind) {
  if (const auto amount = kind.is_in_bytes ? parse_bytes(setting.value) : parse_count(setting.value)) return *amount;
  if (kind.is_in_bytes) setting.reject_value("a size", R"(a whole number of bytes, or as "1.5 MB" or "64 KiB")");
  setting.reject_value("a count", "a whole number, such as 10_000");
}

Budget read_budget(const Setting& table, double usual_tolerance) {
  table.allow_only(std::to_array<std::string_view>({"name", "file", "bytes", "objects", "peak", "leaks", "tolerance"}));
  Budget budget{.selector = Selector::read(table), .line = table.line};
  const double tolerance = read_tolerance(table, usual_tolerance);
  for (const LimitKind& kind : limit_kinds) {
    const Setting* limit = table.find(kind.key);
    if (limit != nullptr) budget.limits.push_back({&kind, read_amount(*limit, kind), tolerance, *limit});
  }
  if (budget.limits.empty()) table.reject("This budget sets no limit.", "Give it bytes, objects, peak or leaks.");
  return budget;
}

}  // namespace

std::int64_t Limit::allowed() const {
  constexpr double most_extra = 1e18;
  // The nudge keeps 2.3% of 1,000 from coming out just below 23.
  const double extra = static_cast<double>(value) * tolerance_percent / 100 + 1e-6;
  return value + static_cast<std::int64_t>(std::min(extra, most_extra));
}

std::vector<Budget> read_budgets(const fs::path& settings_file) {
  return parse_budgets(settings_file, read_settings_bytes(settings_file));
}

std::vector<Budget> parse_budgets(const fs::path& settings_file, std::string_view bytes) {
  const Setting root = parse_setting_tree(settings_file, bytes, std::to_array<std::string_view>({"budget", "check"}));
  double tolerance = 0;
  if (const Setting* check = root.find("check")) {
    check->allow_only(std::to_array<std::string_view>({"tolerance"}));
    tolerance = read_tolerance(*check, 0);
  }
  std::vector<Budget> budgets;
  for (const Setting& table : root.entries("budget")) budgets.push_back(read_budget(table, tolerance));
  return budgets;
}

std::vector<const Limit*> limits_for(const std::vector<Budget>& budgets, const std::string& test_name,
                                     const fs::path& test_file) {
  std::vector<const Limit*> limits(limit_kinds.size());
  for (const Budget* budget : entries_for(budgets, test_name, test_file)) {
    for (const Limit& limit : budget->limits) limits[limit.kind - limit_kinds.data()] = &limit;
  }
  std::erase(limits, nullptr);
  return limits;
}

}  // namespace heaplight::workspace
