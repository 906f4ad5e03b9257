#include "daemon/views/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>

#include "daemon/views/classes.h"
#include "daemon/views/figures.h"
#include "daemon/views/run_info.h"
#include "daemon/views/selection.h"

namespace heaplight::views {
namespace {

using profile::Profile;

constexpr const char* repeat_alike = "Compare the figures per operation, or repeat both equally often.";

std::string configuration_of(const messages::BuildInfo& build) {
  const std::string configuration = build.configuration.empty() ? "no build type" : build.configuration;
  return build.preset.empty() ? configuration : fmt::format("{} (preset {})", configuration, build.preset);
}

std::string flags_of(const Profile& profile) {
  return profile.build_flags.empty() ? "no added flags" : fmt::format("`{}`", fmt::join(profile.build_flags, " "));
}

std::string sampling_of(const Profile& profile) {
  if (profile.sample_bytes == 0) return "is exact";
  return "is sampled every " + bytes_text(static_cast<std::int64_t>(profile.sample_bytes));
}

/// Empty if it did all that it was meant to, and all was counted.
std::string shortfall_of(const Profile& profile) {
  const messages::RunInfo run = run_info(profile);
  const bool is_whole =
      run.state == messages::RunState::finished && (!run.result || run.result == messages::RunResult::passed ||
                                                    (run.result == messages::RunResult::exited && run.exit_code == 0));
  if (!is_whole) return outcome_text(run);
  return is_undercount(run) ? "missed some allocations" : "";
}

}  // namespace

std::vector<messages::MetricTotal> compared_totals(const Profile& profile, const Profile& baseline) {
  std::vector<messages::MetricTotal> totals = metric_totals(profile);
  for (messages::MetricTotal& total : totals) {
    const profile::Metric* old = baseline.find_metric(total.name);
    if (old == nullptr || old->unit != total.unit) continue;
    total.baseline_total = old->total;
    total.change_percent = change_percent(total.total, old->total);
  }
  return totals;
}

std::vector<messages::Note> comparison_notes(const Profile& profile, const Profile& baseline) {
  std::vector<messages::Note> notes;
  const auto warn = [&](std::string cause, const char* next_step) {
    notes.push_back({messages::NoteLevel::warning, std::move(cause), next_step});
  };
  const char* const build_alike = "Profile both from the same build, since optimization changes what is allocated.";
  if (profile.build && baseline.build) {
    if (configuration_of(*profile.build) != configuration_of(*baseline.build)) {
      warn(fmt::format("The baseline was built as {}, and this run as {}.", configuration_of(*baseline.build),
                       configuration_of(*profile.build)),
           build_alike);
    }
    if (const auto &now = profile.build->framework, &before = baseline.build->framework;
        now && before && now != before) {
      warn(fmt::format("The baseline was built for {}, and this run for {}.", *before, *now),
           "Profile both for the same framework, since its library allocates differently in each version.");
    }
    if (profile.build_flags != baseline.build_flags) {
      warn(fmt::format("The baseline was built with {}, and this run with {}.", flags_of(baseline), flags_of(profile)),
           build_alike);
    }
  }
  if (profile.sample_bytes != baseline.sample_bytes) {
    warn(fmt::format("The baseline {}, and this run {}.", sampling_of(baseline), sampling_of(profile)),
         "Profile both with the same sampling, or a small change may be chance.");
  }
  if (profile.is_warmed_up != baseline.is_warmed_up) {
    warn(fmt::format("Only {} had a warm-up, so only the other holds the costs of first use.",
                     profile.is_warmed_up ? "this run" : "the baseline"),
         "Profile both with a warm-up, or both without.");
  }
  if (const std::vector<std::string> types = traced_in_only_one(profile, baseline); !types.empty()) {
    warn(fmt::format("Only one of the runs traced {}{}, so the other lacks those allocations.", types.front(),
                     types.size() > 1 ? fmt::format(" and {} more", types.size() - 1) : ""),
         "Trace the same classes in both.");
  }
  if (const std::int64_t now = operations_of(profile), before = operations_of(baseline);
      now > 0 && before > 0 && now != before) {
    warn(fmt::format("The number of operations was {} in the baseline and is {} in this run, so their totals differ "
                     "for that reason alone.",
                     count_text(before), count_text(now)),
         repeat_alike);
  }
  for (const auto& [name, run] : {std::pair("The baseline", &baseline), std::pair("This run", &profile)}) {
    // A run without an outcome may just be going on.
    const std::string shortfall = run == &profile && !profile.outcome ? "" : shortfall_of(*run);
    if (shortfall.empty()) continue;
    warn(fmt::format("{} {}, so its totals may be too low.", name, shortfall), "Compare two runs that are whole.");
  }
  if (std::ranges::none_of(compared_totals(profile, baseline),
                           [](const messages::MetricTotal& total) { return total.baseline_total.has_value(); })) {
    warn("The baseline has none of this run's metrics.", "Compare two profiles of the same kind.");
  }
  return notes;
}

bool differs_in_operations(const messages::Baseline& baseline) {
  return std::ranges::count(baseline.notes, repeat_alike, &messages::Note::next_step) > 0;
}

}  // namespace heaplight::views
