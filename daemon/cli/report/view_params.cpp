#include "daemon/cli/report/view_params.h"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "daemon/profile/moment.h"
#include "daemon/views/query_scope.h"
#include "daemon/views/run_info.h"
#include "protocol/error.h"

namespace heaplight::cli {
namespace {

std::optional<messages::SortColumn> sort_column(const std::optional<std::string>& wanted) {
  using enum messages::SortColumn;
  constexpr std::pair<std::string_view, messages::SortColumn> sortable[] = {
      {"name", name},
      {"module", module},
      {"self", self},
      {"flat", self},
      {"total", total},
      {"cum", total},
      {"self_bytes", self_bytes},
      {"total_bytes", total_bytes},
      {"self_objects", self_objects},
      {"total_objects", total_objects},
      {"average_size", average_size},
      {"self_change", self_change},
      {"total_change", total_change},
  };
  if (!wanted) return std::nullopt;
  std::string names;
  for (const auto& [known, column] : sortable) {
    if (known == *wanted) return column;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", known);
  }
  throw UserError(fmt::format("There is no column `{}`.", *wanted), fmt::format("Use one of: {}.", names));
}

messages::Query query_of(const ReportOptions& options, FunctionRole role, const profile::Profile& profile) {
  const bool compares_moments = options.baseline == profile::range_start;
  if ((options.from_ms || options.to_ms || compares_moments) && role != FunctionRole::none &&
      !views::run_info(profile).knows->time_ranges) {
    throw UserError("This profile does not record when anything happened.",
                    compares_moments ? "Give --baseline an earlier profile." : "Leave out --from and --to.");
  }
  messages::Query query{.metric = options.metric,
                        .filter = options.filter,
                        .from_ms = options.from_ms,
                        .to_ms = options.to_ms,
                        .type = options.type,
                        .just_my_code = options.just_my_code,
                        .show_native_code = !options.hide_native_code,
                        .baseline = options.baseline};
  if (options.thread) query.thread = static_cast<std::int64_t>(views::find_thread(profile, *options.thread));
  if (role == FunctionRole::narrows_stacks) query.within = options.function;
  return query;
}

}  // namespace

messages::TreeParams view_params(const ReportOptions& options, FunctionRole role, const profile::Profile& profile) {
  messages::TreeParams params;
  params.query = query_of(options, role, profile);
  params.limit = options.limit;
  params.expand_all = !options.hot_path;
  params.invert = options.invert;
  params.fold_recursion = options.fold_recursion;
  params.hide_below_percent = options.hide_below_percent;
  if (role != FunctionRole::none) params.sort = sort_column(options.sort);
  if (options.hot_path) {
    params.expand_hot_path.emplace();
    params.show_hot_path = true;
  }
  return params;
}

}  // namespace heaplight::cli
