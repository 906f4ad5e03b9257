#include "daemon/cli/report/view_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "daemon/views/selection.h"
#include "protocol/error.h"

namespace heaplight::cli {
namespace {

using views::Compared;

constexpr std::string_view function_tree_flags = "--sort --hide-below --hot-path --fold-recursion";

constexpr NamedView named_views[] = {
    {"summary", ViewKind::summary},
    {"flame", ViewKind::flame, "--hide-below"},
    {"tree", ViewKind::tree, "--sort --hide-below --hot-path --fold-recursion --invert"},
    {"methods", ViewKind::methods, "--sort"},
    {"top", ViewKind::methods, "--sort"},
    {"callers", ViewKind::callers, function_tree_flags, Compared::functions, FunctionRole::subject},
    {"callees", ViewKind::callees, function_tree_flags, Compared::functions, FunctionRole::subject},
    {"functions", ViewKind::functions, "--sort --hide-below --hot-path"},
    {"types", ViewKind::types, "--sort", Compared::types},
    {"sizes", ViewKind::sizes, "", Compared::nothing},
    {"lines", ViewKind::lines, "--sort", Compared::lines},
    {"graph", ViewKind::graph, "", Compared::nothing},
    {"peek", ViewKind::peek, "", Compared::functions, FunctionRole::subject},
    {"source", ViewKind::source, "", Compared::functions, FunctionRole::subject},
    {"disasm", ViewKind::disasm, "", Compared::nothing, FunctionRole::subject},
    {"timeline", ViewKind::timeline, "", Compared::nothing, FunctionRole::none},
    {"collections", ViewKind::collections, "--sort --collection", Compared::nothing, FunctionRole::none},
    {"classes", ViewKind::classes, "--sort --snapshot --against", Compared::nothing, FunctionRole::none},
};

/// Of the views that take `flag`; of all for an empty one.
std::string names_of_views(std::string_view flag) {
  std::string names;
  for (const NamedView& view : named_views) {
    if (view.flags.find(flag) != std::string_view::npos)
      names += fmt::format("{}{}", names.empty() ? "" : ", ", view.name);
  }
  return names;
}

/// A flag that is silently ignored makes the output look like an answer to it.
void check_flags(const ReportOptions& options, const NamedView& view) {
  const std::pair<std::string_view, bool> flags[] = {
      {"--sort", options.sort.has_value()},
      {"--hide-below", options.hide_below_percent.has_value()},
      {"--hot-path", options.hot_path},
      {"--fold-recursion", options.fold_recursion},
      {"--invert", options.invert},
      {"--collection", options.collection.has_value()},
      {"--snapshot", options.snapshot.has_value()},
      {"--against", options.against.has_value()},
  };
  for (const auto& [flag, is_given] : flags) {
    if (!is_given || view.flags.find(flag) != std::string_view::npos) continue;
    throw UserError(fmt::format("The {} view takes no {}.", view.name, flag),
                    fmt::format("Add --view with one of: {}.", names_of_views(flag)));
  }
  if (options.baseline && view.compared == Compared::nothing) {
    throw UserError(fmt::format("The {} view takes no --baseline.", view.name),
                    "Use `heaplight diff`, or another view.");
  }
  const bool is_of_snapshot = view.kind == ViewKind::classes;
  if (!options.baseline && !options.against && options.sort.value_or("").ends_with("_change")) {
    throw UserError("There are no changes to sort by.", is_of_snapshot ? "Add --against." : "Add --baseline.");
  }
  if (is_of_snapshot && (options.type || options.function || options.metric || options.from_ms || options.to_ms)) {
    throw UserError("The classes view takes no --type, --function, --metric, --from or --to.",
                    "Use --filter, --thread and --snapshot.");
  }
  if (!is_of_snapshot && view.function_role == FunctionRole::none && narrows_stacks(options)) {
    throw UserError(view.kind == ViewKind::timeline ? "The timeline is that of the whole run."
                                                    : "The collections are those of the whole run.",
                    "Leave out --thread, --type, --function and --filter.");
  }
  if (options.limit.value_or(0) < 0) throw UserError("--limit is negative.", "Give a number of rows.");
  if (!std::isfinite(options.from_ms.value_or(0) + options.to_ms.value_or(0))) {
    throw UserError("--from or --to is not a time.", "Give a number of milliseconds.");
  }
}

}  // namespace

const NamedView& choose_view(const ReportOptions& options) {
  const auto* view = std::ranges::find(named_views, options.view, &NamedView::name);
  if (view == std::end(named_views)) {
    throw UserError(fmt::format("There is no view `{}`.", options.view), fmt::format("Use one of: {}.", view_names()));
  }
  check_flags(options, *view);
  return *view;
}

std::string view_names() { return names_of_views(""); }

bool narrows_stacks(const ReportOptions& options) {
  return options.thread || options.type || options.function || options.filter;
}

}  // namespace heaplight::cli
