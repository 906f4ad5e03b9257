#include "daemon/cli/monitor.h"

#include <fmt/format.h>
#include <unistd.h>

#include <memory>
#include <utility>

#include "daemon/cli/profiling.h"
#include "daemon/cli/report/change_text.h"
#include "daemon/cli/report/summary_text.h"
#include "daemon/cli/signals.h"
#include "daemon/cli/terminal_host.h"
#include "daemon/profile/moment.h"
#include "daemon/views/figures.h"
#include "daemon/views/run_info.h"
#include "daemon/views/summary.h"
#include "daemon/workspace/history/baseline_source.h"
#include "daemon/workspace/monitor/monitor.h"
#include "daemon/workspace/settings.h"
#include "daemon/workspace/view_context.h"
#include "protocol/run.pb.h"

namespace heaplight::cli {
namespace {

using profile::Profile;

constexpr std::string_view trend_columns = "{:>9} {:>10} {:>11} {:>12} {:>13} {:>13}";

std::optional<std::int64_t> total_of(const Profile& profile, const std::string& metric) {
  const profile::Metric* found = profile.find_metric(metric);
  return found != nullptr ? std::optional(found->total) : std::nullopt;
}

std::string growth_text(const Profile& now, const Profile& before) {
  return change_cell(now.metric({}).total - before.metric({}).total, {.unit = "bytes"}).text;
}

std::string rate_text(const Profile& now, const Profile& before) {
  const std::optional<std::int64_t> allocated = total_of(now, "alloc_space");
  if (!allocated || now.duration_ns <= before.duration_ns) return "-";
  const double seconds = static_cast<double>(now.duration_ns - before.duration_ns) / 1e9;
  const auto bytes = static_cast<double>(*allocated - total_of(before, "alloc_space").value_or(0));
  return views::bytes_text(static_cast<std::int64_t>(std::min(bytes / seconds, 0x1p62))) + "/s";
}

/// Shows the trend and the warnings as they come.
class TrendHost final : public TerminalHost {
 public:
  explicit TrendHost(workspace::Recording& recording) : TerminalHost(recording, false, false), recording_(recording) {}

  void emit(const records::Record& record) override {
    TerminalHost::emit(record);
    if (record.has_epoch()) print_trend(recording_.snapshot());
    if (record.note().level() == records::Note::WARNING) {
      errors_.explain(Style::warning, "Warning:", record.note().cause(), "");
    }
    errors_.flush();
  }

  /// The trend says as much.
  void progress(std::string_view /*activity*/) override {}

 private:
  void print_trend(const std::shared_ptr<const Profile>& now) {
    if (!first_) {
      first_ = last_ = now;
      errors_.line(fmt::format("Monitoring {}{}. Press Ctrl-C to stop.", errors_.styled(Style::strong, now->title),
                               now->sample_bytes > 0 ? ", whose figures are estimates" : ""));
      errors_.line(errors_.styled(Style::faint, fmt::format(trend_columns, "Time", "In use", "Change", "Since first",
                                                            "Objects", "Allocating")));
    }
    const std::optional<std::int64_t> objects = total_of(*now, "inuse_objects");
    errors_.line(fmt::format(trend_columns, fmt::format("{:.1f} s", static_cast<double>(now->duration_ns) / 1e9),
                             views::bytes_text(now->metric({}).total), growth_text(*now, *last_),
                             growth_text(*now, *first_), objects ? views::count_text(*objects) : "-",
                             rate_text(*now, *last_)));
    last_ = now;
  }

  const workspace::Recording& recording_;
  Console errors_{STDERR_FILENO};
  std::shared_ptr<const Profile> first_;
  std::shared_ptr<const Profile> last_;
};

void print_growth(const workspace::Recording& recording) {
  const std::shared_ptr<const Profile> profile = recording.snapshot();
  messages::ViewParams params;
  params.query = {.baseline = std::string(profile::range_start)};
  views::Context context = workspace::view_context(*profile, workspace::with_configured_roots({}));
  context.baseline = workspace::range_start_of(*profile, *params.query);
  messages::RunInfo run = views::run_info(*profile);
  run.path = recording.path();

  messages::Summary summary = views::summary(*profile, params, context);
  // It is about all that the service holds, and would draw the eye from what grew.
  summary.advice.reset();

  Console console(STDOUT_FILENO);
  console.line();
  print_summary(console, run, summary, profile->metric({}).name);
  console.flush();
}

}  // namespace

int execute(const MonitorOptions& options) {
  workspace::MonitorSetup setup{.address = options.address,
                                .duration = std::chrono::milliseconds(options.duration_ms.value_or(0))};
  if (options.interval_ms) setup.interval = std::chrono::milliseconds(*options.interval_ms);
  catch_stop_signals(false);
  workspace::Monitor monitor(std::move(setup), [] { return requested_stop() != runners::StopLevel::none; });
  workspace::Recording recording(options.output, monitor.title());
  TrendHost host(recording);
  monitor.begin(host);
  monitor.go_on(host);
  print_growth(recording);
  return recording.is_saved() ? 0 : error_status;
}

}  // namespace heaplight::cli
