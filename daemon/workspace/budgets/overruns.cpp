#include "daemon/workspace/budgets/overruns.h"

#include <algorithm>

#include "daemon/views/run_info.h"
#include "daemon/workspace/budgets/verdict.h"
#include "daemon/workspace/tests.h"
#include "protocol/text.h"
#include "runners/storage/text_file.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

bool is_entry_point(const fs::path& file, const std::string& name) {
  const auto programs = programs_in_text(file, decode_text(runners::read_text(file).value_or("")));
  return std::ranges::count(programs, name, &messages::Test::name) > 0;
}

}  // namespace

std::vector<messages::Overrun> overruns_of(const profile::Profile& profile) {
  if (!profile.test) return {};
  const fs::path file = project_path(profile.test->file);
  const std::optional<fs::path> settings = settings_at_or_above(file.parent_path());
  if (!settings) return {};
  const std::vector<Budget> budgets = read_budgets(*settings);
  Verdict verdict = judge(views::run_info(profile), limits_for(budgets, profile.title, file));
  const bool is_named = std::ranges::any_of(budgets, [&](const Budget& budget) {
    return budget.selector.name == profile.title && budget.selector.fits_file(file);
  });
  // A pattern is about tests.
  if (!verdict.overruns.empty() && !is_named && is_entry_point(file, profile.title)) return {};
  return std::move(verdict.overruns);
}

}  // namespace heaplight::workspace
