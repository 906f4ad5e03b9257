#include "daemon/cli/report/report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "daemon/cli/report/summary_text.h"
#include "daemon/cli/report/view_text.h"
#include "daemon/views/figures.h"
#include "daemon/views/flame.h"
#include "daemon/views/method_list.h"
#include "daemon/views/summary.h"
#include "daemon/views/tree.h"
#include "daemon/workspace/profile_source.h"
#include "protocol/generated/messages_json.h"
#include "protocol/text.h"

namespace heaplight::cli {
namespace {

/// A view in JSON, with the run that it is of, so that a script can tell a zero from an undercount.
template <class View>
struct WithRun {
  const View& view;
  const messages::RunInfo& run;
};

template <class View>
void encode(const WithRun<View>& value, messages::Json& json) {
  encode(value.view, json);
  messages::write_field(json, "run", value.run);
}

class Report {
 public:
  Report(const ReportOptions& options, Console& console)
      : options_(options),
        console_(console),
        profile_(workspace::open_profile(options.source)),
        run_(views::run_info(*profile_)),
        metric_(run_.totals[profile_->metric(options.metric).column]) {
    rows_.query = {options.metric, options.filter};
    rows_.limit = options.limit;
    rows_.expand_all = true;
  }

  void summary() {
    messages::Summary summary = views::summary(*profile_, rows_);
    apply_limit(summary.top_lines);
    apply_limit(summary.in_use_lines);
    if (options_.json) return print_json(summary);
    print_summary(console_, run_, summary, metric_.name);
  }

  void flame() {
    // A line of text is a poorer screen than a canvas.
    const std::optional<double> min_share = options_.json ? std::nullopt : std::optional(0.01);
    messages::Flame flame = views::flame(*profile_, {rows_, std::nullopt, min_share});
    apply_limit(flame.nodes);
    print("Flame graph", flame);
  }

  void tree() { print("Call tree", views::tree(*profile_, rows_)); }
  void methods() { print("Methods", views::method_list(*profile_, {rows_})); }
  void callers() { print_function_tree("Back traces", views::callers); }
  void callees() { print_function_tree("Merged callees", views::callees); }

 private:
  template <class Row>
  void apply_limit(std::vector<Row>& rows) const {
    if (options_.limit && *options_.limit < std::ssize(rows)) rows.resize(*options_.limit);
  }

  void print_function_tree(std::string_view heading, decltype(views::callers) view) {
    std::optional<std::string> function = options_.function;
    if (!function) {
      const messages::MethodList largest = views::method_list(*profile_, {{rows_, 0, 1}});
      if (!largest.rows.empty()) function = largest.rows.front().key;
    }
    print(heading, function ? view(*profile_, {rows_, *function}) : messages::Tree{metric_.name});
  }

  template <class View>
  void print(std::string_view heading, const View& view) {
    if (options_.json) return print_json(view);
    warn_about(run_);
    console_.line(
        console_.styled(Style::strong, fmt::format("{} of {} by {}: {}", heading, run_.title,
                                                   ascii_lowercase(metric_.label), views::total_text(run_, metric_))));
    console_.line();
    print_view(console_, view, metric_);
  }

  template <class View>
  void print_json(const View& view) {
    warn_about(run_);
    console_.line(messages::to_json_text(WithRun<View>{view, run_}));
  }

  const ReportOptions& options_;
  Console& console_;
  std::shared_ptr<const profile::Profile> profile_;
  messages::RunInfo run_;
  messages::MetricTotal metric_;
  messages::TreeParams rows_;
};

struct NamedView {
  std::string_view name;
  void (Report::*print)();
  bool is_of_a_function = false;
};

constexpr NamedView named_views[] = {
    {"summary", &Report::summary},       {"flame", &Report::flame}, {"tree", &Report::tree},
    {"methods", &Report::methods},       {"top", &Report::methods}, {"callers", &Report::callers, true},
    {"callees", &Report::callees, true},
};

}  // namespace

std::string view_names() {
  std::string names;
  for (const NamedView& view : named_views) names += fmt::format("{}{}", names.empty() ? "" : ", ", view.name);
  return names;
}

int execute(const ReportOptions& options) {
  const auto* view = std::ranges::find(named_views, options.view, &NamedView::name);
  if (view == std::end(named_views)) {
    throw UserError(fmt::format("There is no view `{}`.", options.view), fmt::format("Use one of: {}.", view_names()));
  }
  if (options.function && !view->is_of_a_function) {
    throw UserError(fmt::format("The {} view takes no --function.", options.view),
                    "Add --view callers or --view callees, or use --filter.");
  }
  if (options.limit.value_or(0) < 0) throw UserError("--limit is negative.", "Give a number of rows.");
  Console console(STDOUT_FILENO);
  (Report(options, console).*view->print)();
  console.flush();
  return 0;
}

}  // namespace heaplight::cli
