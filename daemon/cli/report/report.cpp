#include "daemon/cli/report/report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <string_view>
#include <utility>

#include "daemon/cli/report/class_text.h"
#include "daemon/cli/report/compared_runs.h"
#include "daemon/cli/report/summary_text.h"
#include "daemon/cli/report/view_choice.h"
#include "daemon/cli/report/view_params.h"
#include "daemon/cli/report/view_text.h"
#include "daemon/profile/moment.h"
#include "daemon/views/blocks.h"
#include "daemon/views/classes.h"
#include "daemon/views/collections.h"
#include "daemon/views/figures.h"
#include "daemon/views/flame.h"
#include "daemon/views/function_views.h"
#include "daemon/views/functions.h"
#include "daemon/views/graph.h"
#include "daemon/views/method_list.h"
#include "daemon/views/query_scope.h"
#include "daemon/views/selection.h"
#include "daemon/views/summary.h"
#include "daemon/views/timeline.h"
#include "daemon/views/tree.h"
#include "daemon/workspace/history/baseline_source.h"
#include "daemon/workspace/view_context.h"
#include "protocol/generated/messages_json.h"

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

struct WithCollector {
  const messages::Summary& summary;
  std::optional<messages::CollectionList> collections;
};

void encode(const WithCollector& value, messages::Json& json) {
  encode(value.summary, json);
  messages::write_field(json, "collections", value.collections);
}

std::optional<workspace::ProfileSource> other_source(const ReportOptions& options) {
  if (!options.baseline || *options.baseline == profile::range_start) return std::nullopt;
  return workspace::baseline_source(*options.baseline, options.source);
}

class Report {
 public:
  Report(const ReportOptions& options, FunctionRole role, views::Compared compared, Console& console)
      : options_(options),
        console_(console),
        runs_(open_runs(options.source, other_source(options), options.metric)),
        profile_(runs_.profile),
        context_(workspace::view_context(*profile_, options.source.source_roots)),
        run_(views::run_info(*profile_)) {
    const bool needs_stacks = role != FunctionRole::none && options.view != "summary";
    if (needs_stacks || options.baseline || options.metric || narrows_stacks(options)) profile_->require_stacks();
    if (runs_.baseline) runs_.baseline->require_stacks();
    context_.baseline = runs_.baseline;
    warn_about(runs_.notes);
    rows_ = view_params(options, role, *profile_);
    if (options.baseline == profile::range_start)
      context_.baseline = workspace::range_start_of(*profile_, *rows_.query);
    if (options.baseline && !views::Selection(*profile_, rows_.query, context_, {.compared = compared}).compares()) {
      warn_about(
          {{messages::NoteLevel::warning, "The baseline does not record what this view shows, so it has no changes.",
            "Choose another metric or view, or another baseline."}});
    }
    if (options.type && !views::traced_types(*profile_)[profile::index(views::find_type(*profile_, *options.type))]) {
      warn_about({{messages::NoteLevel::warning, "That class was not traced, so what was allocated of it is unknown.",
                   "Profile again with --trace, or look at what is in use."}});
    }
  }

  void summary() {
    messages::Summary summary = views::summary(*profile_, rows_, context_);
    apply_limit(summary.top_lines);
    apply_limit(summary.in_use_lines);
    if (summary.changed_lines) apply_limit(*summary.changed_lines);
    if (summary.temporary_lines) apply_limit(*summary.temporary_lines);
    const std::optional<CollectorFigures> collector = collector_figures(*profile_, rows_);
    if (options_.json) {
      return print_json(WithCollector{summary, collector ? std::optional(collector->last) : std::nullopt});
    }
    print_summary(console_, run_, summary, profile_->lacks_stacks() ? "" : profile_->metric(options_.metric).name,
                  collector);
    if (!profile_->lacks_stacks()) return;
    console_.line();
    console_.line(console_.styled(Style::faint, "See more with --view collections or --view timeline."));
  }

  void flame() {
    // A line of text is a poorer screen than a canvas.
    std::optional<double> min_share = options_.json ? std::nullopt : std::optional(0.01);
    if (options_.hide_below_percent) min_share = *options_.hide_below_percent / 100;
    messages::Flame flame = views::flame(*profile_, {rows_, std::nullopt, min_share}, context_);
    apply_limit(flame.nodes);
    print("Flame graph", flame);
  }

  void tree() { print(options_.invert ? "Inverted call tree" : "Call tree", views::tree(*profile_, rows_, context_)); }
  void methods() { print("Methods", views::method_list(*profile_, {rows_, rows_.sort}, context_)); }
  void callers() { print_function_tree("Back traces", views::callers); }
  void callees() { print_function_tree("Merged callees", views::callees); }
  void functions() { print("Functions", views::functions(*profile_, rows_, context_)); }
  void types() { print("Types", views::type_list(*profile_, {rows_, rows_.sort}, context_)); }
  void lines() { print("Lines", views::line_list(*profile_, {rows_, rows_.sort}, context_)); }
  void peek() { print("Peek", views::peek(*profile_, of_functions(), context_)); }
  void source() { print("Source", views::source_listing(*profile_, of_functions(), context_)); }
  void disasm() { print("Machine code", views::disassembly(*profile_, of_functions(), context_)); }

  void sizes() {
    messages::Sizes sizes = views::sizes(*profile_, {rows_}, context_);
    apply_limit(sizes.rows);
    if (options_.json) return print_json(sizes);
    const bool is_in_use = profile_->metric(options_.metric).name.starts_with("inuse_");
    print_heading(fmt::format("Sizes in bytes of the {} that {} {}", profile_->knows_collections ? "objects" : "blocks",
                              run_.title, is_in_use ? "has in use" : "allocated"));
    print_view(console_, sizes);
  }

  void graph() {
    const messages::Graph graph = views::graph(*profile_, {rows_, options_.limit}, context_);
    if (options_.json) return print_json(graph);
    warn_about(run_);
    console_.write(graph.dot);
  }

  void timeline() {
    constexpr std::int64_t listed_points = 30;
    const auto with_points = [&](std::int64_t points) {
      return views::timeline(*profile_, {rows_, options_.from_ms, options_.to_ms, points}, context_);
    };
    constexpr std::int64_t all_points = std::numeric_limits<std::int64_t>::max();
    if (options_.json) return print_json(with_points(options_.limit.value_or(all_points)));
    const messages::Timeline chart = with_points(all_points);
    print_heading("Timeline of " + run_.title);
    print_view(console_, chart, with_points(options_.limit.value_or(listed_points)));
    print_remarks_on_log();
  }

  void collections() {
    const messages::CollectionList list =
        views::collections(*profile_, {rows_, options_.sort, std::nullopt, options_.collection}, context_);
    if (options_.collection && (!list.types || list.types->number != options_.collection)) {
      throw UserError(fmt::format("This view has no types for a collection {}.", *options_.collection),
                      "Leave out --collection to see the collections, and what the run knows of them.");
    }
    if (options_.json) return print_json(list);
    print_heading("Garbage collections of " + run_.title);
    print_collections(console_, list);
    if (list.types && run_.sample_bytes) {
      console_.line(console_.styled(Style::faint, "What was collected and what survived are estimates from samples."));
    }
    print_remarks_on_log();
  }

  void classes() {
    if (profile_->censuses.empty()) {
      throw UserError("This run has no snapshots.", "Press Snapshot in an editor while it runs, or use --view types.");
    }
    const std::string sort = options_.sort.value_or(options_.against ? "bytes_change" : "bytes");
    const messages::ClassTable table =
        views::classes(*profile_, {rows_, options_.snapshot, options_.against, sort}, context_);
    if (options_.json) return print_json(table);
    print_heading(fmt::format("Classes of {}{}", run_.title, run_.sample_bytes ? ", estimated from samples" : ""));
    print_classes(console_, table, options_.against);
  }

 private:
  /// What a log's figures mean. Its warnings are out already.
  void print_remarks_on_log() {
    if (!profile_->lacks_stacks()) return;
    messages::RunInfo remarks = run_;
    std::erase_if(remarks.notes, [](const messages::Note& note) { return note.level != messages::NoteLevel::info; });
    if (!remarks.notes.empty()) console_.line();
    print_notes(console_, remarks, messages::NoteLevel::info);
  }

  template <class Row>
  void apply_limit(std::vector<Row>& rows) const {
    if (options_.limit && *options_.limit < std::ssize(rows)) rows.resize(*options_.limit);
  }

  [[nodiscard]] messages::FunctionViewParams of_functions() const { return {rows_, options_.function, options_.limit}; }

  void print_function_tree(std::string_view heading, decltype(views::callers) view) {
    std::optional<std::string> function = options_.function;
    if (!function) {
      const messages::MethodList largest = views::method_list(*profile_, {{rows_, 0, 1}}, context_);
      if (!largest.rows.empty()) function = largest.rows.front().key;
    }
    print(heading, function ? view(*profile_, {rows_, *function}, context_)
                            : messages::Tree{profile_->metric(options_.metric).name});
  }

  void print_heading(const std::string& heading) {
    warn_about(run_);
    console_.line(console_.styled(Style::strong, heading));
    console_.line();
  }

  template <class View>
  void print(std::string_view heading, const View& view) {
    if (options_.json) return print_json(view);
    const views::Selection selection(*profile_, rows_.query, context_);
    messages::MetricTotal metric = run_.totals[selection.metric().column];
    metric.total = selection.total(selection.metric());
    const std::optional<std::int64_t> before = selection.baseline_total(selection.metric());
    print_heading(fmt::format("{} of {} by {}: {}{}", heading, run_.title, views::in_sentence(metric.label),
                              views::total_text(run_, metric),
                              before ? ", from " + views::value_text(*before, metric.unit) : ""));
    print_view(console_, view, metric);
  }

  template <class View>
  void print_json(const View& view) {
    warn_about(run_);
    console_.line(messages::to_json_text(WithRun<View>{view, run_}));
  }

  const ReportOptions& options_;
  Console& console_;
  ComparedRuns runs_;
  std::shared_ptr<const profile::Profile> profile_;
  views::Context context_;
  messages::RunInfo run_;
  messages::TreeParams rows_;
};

void print_kind(ViewKind kind, Report& report) {
  switch (kind) {
    case ViewKind::summary:
      return report.summary();
    case ViewKind::flame:
      return report.flame();
    case ViewKind::tree:
      return report.tree();
    case ViewKind::methods:
      return report.methods();
    case ViewKind::callers:
      return report.callers();
    case ViewKind::callees:
      return report.callees();
    case ViewKind::functions:
      return report.functions();
    case ViewKind::types:
      return report.types();
    case ViewKind::sizes:
      return report.sizes();
    case ViewKind::lines:
      return report.lines();
    case ViewKind::graph:
      return report.graph();
    case ViewKind::peek:
      return report.peek();
    case ViewKind::source:
      return report.source();
    case ViewKind::disasm:
      return report.disasm();
    case ViewKind::timeline:
      return report.timeline();
    case ViewKind::collections:
      return report.collections();
    case ViewKind::classes:
      return report.classes();
  }
}

}  // namespace

int execute(const ReportOptions& options) {
  const NamedView& view = choose_view(options);
  Console console(STDOUT_FILENO);
  Report report(options, view.function_role, view.compared, console);
  print_kind(view.kind, report);
  console.flush();
  return 0;
}

}  // namespace heaplight::cli
