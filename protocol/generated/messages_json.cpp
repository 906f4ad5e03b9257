// Generated from protocol/schema.json by `npm run generate`. Do not edit.
#include "protocol/generated/messages_json.h"

namespace heaplight::messages {

constexpr std::string_view run_state_names[] = {
    "preparing", "running", "finished", "incomplete", "cancelled", "error",
};

void encode(RunState value, Json& json) {
  encode(run_state_names[static_cast<std::size_t>(value)], json);
}

void decode(const JsonReader& json, RunState& value) {
  value = static_cast<RunState>(json.one_of(run_state_names));
}

constexpr std::string_view run_result_names[] = {
    "exited", "passed", "failed", "skipped", "crashed", "stopped",
};

void encode(RunResult value, Json& json) {
  encode(run_result_names[static_cast<std::size_t>(value)], json);
}

void decode(const JsonReader& json, RunResult& value) {
  value = static_cast<RunResult>(json.one_of(run_result_names));
}

constexpr std::string_view note_level_names[] = {
    "info", "warning", "undercount",
};

void encode(NoteLevel value, Json& json) {
  encode(note_level_names[static_cast<std::size_t>(value)], json);
}

void decode(const JsonReader& json, NoteLevel& value) {
  value = static_cast<NoteLevel>(json.one_of(note_level_names));
}

constexpr std::string_view sort_column_names[] = {
    "name", "self", "total", "self_bytes", "total_bytes", "self_objects", "total_objects", "module", "average_size",
    "self_change", "total_change",
};

void encode(SortColumn value, Json& json) {
  encode(sort_column_names[static_cast<std::size_t>(value)], json);
}

void decode(const JsonReader& json, SortColumn& value) {
  value = static_cast<SortColumn>(json.one_of(sort_column_names));
}

constexpr std::string_view type_kind_names[] = {
    "value", "reference", "value_array", "reference_array",
};

void encode(TypeKind value, Json& json) {
  encode(type_kind_names[static_cast<std::size_t>(value)], json);
}

void decode(const JsonReader& json, TypeKind& value) {
  value = static_cast<TypeKind>(json.one_of(type_kind_names));
}

constexpr std::string_view row_kind_names[] = {
    "process", "module", "function",
};

void encode(RowKind value, Json& json) {
  encode(row_kind_names[static_cast<std::size_t>(value)], json);
}

void decode(const JsonReader& json, RowKind& value) {
  value = static_cast<RowKind>(json.one_of(row_kind_names));
}

constexpr std::string_view baseline_kind_names[] = {
    "previous", "pinned",
};

void encode(BaselineKind value, Json& json) {
  encode(baseline_kind_names[static_cast<std::size_t>(value)], json);
}

void decode(const JsonReader& json, BaselineKind& value) {
  value = static_cast<BaselineKind>(json.one_of(baseline_kind_names));
}

void encode(const SourceLine& value, Json& json) {
  make_object(json);
  write_field(json, "file", value.file);
  write_field(json, "line", value.line);
}

void decode(const JsonReader& json, SourceLine& value) {
  read_field(json, "file", value.file);
  read_field(json, "line", value.line);
}

void encode(const Test& value, Json& json) {
  make_object(json);
  write_field(json, "name", value.name);
  write_field(json, "file", value.file);
  write_field(json, "line", value.line);
  write_field(json, "end_line", value.end_line);
}

void decode(const JsonReader& json, Test& value) {
  read_field(json, "name", value.name);
  read_field(json, "file", value.file);
  read_field(json, "line", value.line);
  read_field(json, "end_line", value.end_line);
}

void encode(const Note& value, Json& json) {
  make_object(json);
  write_field(json, "level", value.level);
  write_field(json, "cause", value.cause);
  write_field(json, "next_step", value.next_step);
}

void decode(const JsonReader& json, Note& value) {
  read_field(json, "level", value.level);
  read_field(json, "cause", value.cause);
  read_field(json, "next_step", value.next_step);
}

void encode(const MetricTotal& value, Json& json) {
  make_object(json);
  write_field(json, "name", value.name);
  write_field(json, "label", value.label);
  write_field(json, "unit", value.unit);
  write_field(json, "total", value.total);
  write_field(json, "error_bound", value.error_bound);
  write_field(json, "baseline_total", value.baseline_total);
  write_field(json, "change_percent", value.change_percent);
  write_field(json, "per_operation", value.per_operation);
}

void decode(const JsonReader& json, MetricTotal& value) {
  read_field(json, "name", value.name);
  read_field(json, "label", value.label);
  read_field(json, "unit", value.unit);
  read_field(json, "total", value.total);
  read_field(json, "error_bound", value.error_bound);
  read_field(json, "baseline_total", value.baseline_total);
  read_field(json, "change_percent", value.change_percent);
  read_field(json, "per_operation", value.per_operation);
}

void encode(const BuildInfo& value, Json& json) {
  make_object(json);
  write_field(json, "folder", value.folder);
  write_field(json, "configuration", value.configuration);
  write_field(json, "preset", value.preset);
  write_field(json, "target", value.target);
  write_field(json, "is_private", value.is_private);
  write_field(json, "framework", value.framework);
  write_field(json, "other_configurations", value.other_configurations);
}

void decode(const JsonReader& json, BuildInfo& value) {
  read_field(json, "folder", value.folder);
  read_field(json, "configuration", value.configuration);
  read_field(json, "preset", value.preset);
  read_field(json, "target", value.target);
  read_field(json, "is_private", value.is_private);
  read_field(json, "framework", value.framework);
  read_field(json, "other_configurations", value.other_configurations);
}

void encode(const Knowledge& value, Json& json) {
  make_object(json);
  write_field(json, "types", value.types);
  write_field(json, "sizes", value.sizes);
  write_field(json, "timeline", value.timeline);
  write_field(json, "time_ranges", value.time_ranges);
  write_field(json, "native_code", value.native_code);
  write_field(json, "lines", value.lines);
  write_field(json, "machine_code", value.machine_code);
  write_field(json, "collections", value.collections);
  write_field(json, "snapshots", value.snapshots);
  write_field(json, "instances", value.instances);
  write_field(json, "stacks", value.stacks);
}

void decode(const JsonReader& json, Knowledge& value) {
  read_field(json, "types", value.types);
  read_field(json, "sizes", value.sizes);
  read_field(json, "timeline", value.timeline);
  read_field(json, "time_ranges", value.time_ranges);
  read_field(json, "native_code", value.native_code);
  read_field(json, "lines", value.lines);
  read_field(json, "machine_code", value.machine_code);
  read_field(json, "collections", value.collections);
  read_field(json, "snapshots", value.snapshots);
  read_field(json, "instances", value.instances);
  read_field(json, "stacks", value.stacks);
}

void encode(const ThreadInfo& value, Json& json) {
  make_object(json);
  write_field(json, "id", value.id);
  write_field(json, "label", value.label);
}

void decode(const JsonReader& json, ThreadInfo& value) {
  read_field(json, "id", value.id);
  read_field(json, "label", value.label);
}

void encode(const Baseline& value, Json& json) {
  make_object(json);
  write_field(json, "kind", value.kind);
  write_field(json, "start_unix_ms", value.start_unix_ms);
  write_field(json, "totals", value.totals);
  write_field(json, "notes", value.notes);
}

void decode(const JsonReader& json, Baseline& value) {
  read_field(json, "kind", value.kind);
  read_field(json, "start_unix_ms", value.start_unix_ms);
  read_field(json, "totals", value.totals);
  read_field(json, "notes", value.notes);
}

void encode(const Overrun& value, Json& json) {
  make_object(json);
  write_field(json, "limit", value.limit);
  write_field(json, "metric", value.metric);
  write_field(json, "allowed", value.allowed);
  write_field(json, "measured", value.measured);
  write_field(json, "text", value.text);
  write_field(json, "setting", value.setting);
}

void decode(const JsonReader& json, Overrun& value) {
  read_field(json, "limit", value.limit);
  read_field(json, "metric", value.metric);
  read_field(json, "allowed", value.allowed);
  read_field(json, "measured", value.measured);
  read_field(json, "text", value.text);
  read_field(json, "setting", value.setting);
}

void encode(const Action& value, Json& json) {
  make_object(json);
  write_field(json, "control", value.control);
  write_field(json, "label", value.label);
  write_field(json, "description", value.description);
}

void decode(const JsonReader& json, Action& value) {
  read_field(json, "control", value.control);
  read_field(json, "label", value.label);
  read_field(json, "description", value.description);
}

void encode(const RunInfo& value, Json& json) {
  make_object(json);
  write_field(json, "run", value.run);
  write_field(json, "revision", value.revision);
  write_field(json, "title", value.title);
  write_field(json, "state", value.state);
  write_field(json, "activity", value.activity);
  write_field(json, "result", value.result);
  write_field(json, "exit_code", value.exit_code);
  write_field(json, "signal", value.signal);
  write_field(json, "duration_ms", value.duration_ms);
  write_field(json, "totals", value.totals);
  write_field(json, "sample_bytes", value.sample_bytes);
  write_field(json, "test", value.test);
  write_field(json, "build", value.build);
  write_field(json, "notes", value.notes);
  write_field(json, "error", value.error);
  write_field(json, "path", value.path);
  write_field(json, "knows", value.knows);
  write_field(json, "threads", value.threads);
  write_field(json, "controls", value.controls);
  write_field(json, "test_id", value.test_id);
  write_field(json, "start_unix_ms", value.start_unix_ms);
  write_field(json, "is_rerun", value.is_rerun);
  write_field(json, "is_watched", value.is_watched);
  write_field(json, "is_pinned", value.is_pinned);
  write_field(json, "baselines", value.baselines);
  write_field(json, "overruns", value.overruns);
  write_field(json, "actions", value.actions);
  write_field(json, "operations", value.operations);
}

void decode(const JsonReader& json, RunInfo& value) {
  read_field(json, "run", value.run);
  read_field(json, "revision", value.revision);
  read_field(json, "title", value.title);
  read_field(json, "state", value.state);
  read_field(json, "activity", value.activity);
  read_field(json, "result", value.result);
  read_field(json, "exit_code", value.exit_code);
  read_field(json, "signal", value.signal);
  read_field(json, "duration_ms", value.duration_ms);
  read_field(json, "totals", value.totals);
  read_field(json, "sample_bytes", value.sample_bytes);
  read_field(json, "test", value.test);
  read_field(json, "build", value.build);
  read_field(json, "notes", value.notes);
  read_field(json, "error", value.error);
  read_field(json, "path", value.path);
  read_field(json, "knows", value.knows);
  read_field(json, "threads", value.threads);
  read_field(json, "controls", value.controls);
  read_field(json, "test_id", value.test_id);
  read_field(json, "start_unix_ms", value.start_unix_ms);
  read_field(json, "is_rerun", value.is_rerun);
  read_field(json, "is_watched", value.is_watched);
  read_field(json, "is_pinned", value.is_pinned);
  read_field(json, "baselines", value.baselines);
  read_field(json, "overruns", value.overruns);
  read_field(json, "actions", value.actions);
  read_field(json, "operations", value.operations);
}

void encode(const Query& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "filter", value.filter);
  write_field(json, "from_ms", value.from_ms);
  write_field(json, "to_ms", value.to_ms);
  write_field(json, "thread", value.thread);
  write_field(json, "type", value.type);
  write_field(json, "within", value.within);
  write_field(json, "just_my_code", value.just_my_code);
  write_field(json, "show_native_code", value.show_native_code);
  write_field(json, "baseline", value.baseline);
}

void decode(const JsonReader& json, Query& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "filter", value.filter);
  read_field(json, "from_ms", value.from_ms);
  read_field(json, "to_ms", value.to_ms);
  read_field(json, "thread", value.thread);
  read_field(json, "type", value.type);
  read_field(json, "within", value.within);
  read_field(json, "just_my_code", value.just_my_code);
  read_field(json, "show_native_code", value.show_native_code);
  read_field(json, "baseline", value.baseline);
}

void encode(const FunctionInfo& value, Json& json) {
  make_object(json);
  write_field(json, "key", value.key);
  write_field(json, "name", value.name);
  write_field(json, "label", value.label);
  write_field(json, "full_name", value.full_name);
  write_field(json, "module", value.module);
  write_field(json, "is_user", value.is_user);
  write_field(json, "source", value.source);
}

void decode(const JsonReader& json, FunctionInfo& value) {
  read_field(json, "key", value.key);
  read_field(json, "name", value.name);
  read_field(json, "label", value.label);
  read_field(json, "full_name", value.full_name);
  read_field(json, "module", value.module);
  read_field(json, "is_user", value.is_user);
  read_field(json, "source", value.source);
}

void encode(const Costs& value, Json& json) {
  make_object(json);
  write_field(json, "self", value.self);
  write_field(json, "total", value.total);
  write_field(json, "self_bytes", value.self_bytes);
  write_field(json, "total_bytes", value.total_bytes);
  write_field(json, "self_objects", value.self_objects);
  write_field(json, "total_objects", value.total_objects);
  write_field(json, "percent", value.percent);
  write_field(json, "average_size", value.average_size);
  write_field(json, "self_change", value.self_change);
  write_field(json, "total_change", value.total_change);
  write_field(json, "change_percent", value.change_percent);
}

void decode(const JsonReader& json, Costs& value) {
  read_field(json, "self", value.self);
  read_field(json, "total", value.total);
  read_field(json, "self_bytes", value.self_bytes);
  read_field(json, "total_bytes", value.total_bytes);
  read_field(json, "self_objects", value.self_objects);
  read_field(json, "total_objects", value.total_objects);
  read_field(json, "percent", value.percent);
  read_field(json, "average_size", value.average_size);
  read_field(json, "self_change", value.self_change);
  read_field(json, "total_change", value.total_change);
  read_field(json, "change_percent", value.change_percent);
}

void encode(const ViewParams& value, Json& json) {
  make_object(json);
  write_field(json, "run", value.run);
  write_field(json, "query", value.query);
}

void decode(const JsonReader& json, ViewParams& value) {
  read_field(json, "run", value.run);
  read_field(json, "query", value.query);
}

void encode(const SummaryLine& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "code", value.code);
}

void decode(const JsonReader& json, SummaryLine& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "code", value.code);
}

void encode(const Advice& value, Json& json) {
  make_object(json);
  write_field(json, "title", value.title);
  write_field(json, "text", value.text);
  write_field(json, "line", value.line);
}

void decode(const JsonReader& json, Advice& value) {
  read_field(json, "title", value.title);
  read_field(json, "text", value.text);
  read_field(json, "line", value.line);
}

void encode(const Summary& value, Json& json) {
  make_object(json);
  write_field(json, "totals", value.totals);
  write_field(json, "top_lines", value.top_lines);
  write_field(json, "in_use_lines", value.in_use_lines);
  write_field(json, "temporary_lines", value.temporary_lines);
  write_field(json, "advice", value.advice);
  write_field(json, "changed_lines", value.changed_lines);
  write_field(json, "baseline_notes", value.baseline_notes);
  write_field(json, "leak_lines", value.leak_lines);
}

void decode(const JsonReader& json, Summary& value) {
  read_field(json, "totals", value.totals);
  read_field(json, "top_lines", value.top_lines);
  read_field(json, "in_use_lines", value.in_use_lines);
  read_field(json, "temporary_lines", value.temporary_lines);
  read_field(json, "advice", value.advice);
  read_field(json, "changed_lines", value.changed_lines);
  read_field(json, "baseline_notes", value.baseline_notes);
  read_field(json, "leak_lines", value.leak_lines);
}

void encode(const FlameParams& value, Json& json) {
  encode(static_cast<const ViewParams&>(value), json);
  write_field(json, "zoom", value.zoom);
  write_field(json, "min_share", value.min_share);
}

void decode(const JsonReader& json, FlameParams& value) {
  decode(json, static_cast<ViewParams&>(value));
  read_field(json, "zoom", value.zoom);
  read_field(json, "min_share", value.min_share);
}

void encode(const FlameNode& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "parent", value.parent);
  write_field(json, "depth", value.depth);
  write_field(json, "start", value.start);
  write_field(json, "width", value.width);
  write_field(json, "percent_of_parent", value.percent_of_parent);
  write_field(json, "is_match", value.is_match);
  write_field(json, "is_remainder", value.is_remainder);
}

void decode(const JsonReader& json, FlameNode& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "parent", value.parent);
  read_field(json, "depth", value.depth);
  read_field(json, "start", value.start);
  read_field(json, "width", value.width);
  read_field(json, "percent_of_parent", value.percent_of_parent);
  read_field(json, "is_match", value.is_match);
  read_field(json, "is_remainder", value.is_remainder);
}

void encode(const Flame& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "nodes", value.nodes);
  write_field(json, "zoomed", value.zoomed);
  write_field(json, "matched", value.matched);
  write_field(json, "matched_percent", value.matched_percent);
}

void decode(const JsonReader& json, Flame& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "nodes", value.nodes);
  read_field(json, "zoomed", value.zoomed);
  read_field(json, "matched", value.matched);
  read_field(json, "matched_percent", value.matched_percent);
}

void encode(const PageParams& value, Json& json) {
  encode(static_cast<const ViewParams&>(value), json);
  write_field(json, "offset", value.offset);
  write_field(json, "limit", value.limit);
}

void decode(const JsonReader& json, PageParams& value) {
  decode(json, static_cast<ViewParams&>(value));
  read_field(json, "offset", value.offset);
  read_field(json, "limit", value.limit);
}

void encode(const TreeParams& value, Json& json) {
  encode(static_cast<const PageParams&>(value), json);
  write_field(json, "expanded", value.expanded);
  write_field(json, "collapsed", value.collapsed);
  write_field(json, "expand_all", value.expand_all);
  write_field(json, "invert", value.invert);
  write_field(json, "fold_recursion", value.fold_recursion);
  write_field(json, "hide_below_percent", value.hide_below_percent);
  write_field(json, "expand_hot_path", value.expand_hot_path);
  write_field(json, "show_hot_path", value.show_hot_path);
  write_field(json, "sort", value.sort);
  write_field(json, "ascending", value.ascending);
}

void decode(const JsonReader& json, TreeParams& value) {
  decode(json, static_cast<PageParams&>(value));
  read_field(json, "expanded", value.expanded);
  read_field(json, "collapsed", value.collapsed);
  read_field(json, "expand_all", value.expand_all);
  read_field(json, "invert", value.invert);
  read_field(json, "fold_recursion", value.fold_recursion);
  read_field(json, "hide_below_percent", value.hide_below_percent);
  read_field(json, "expand_hot_path", value.expand_hot_path);
  read_field(json, "show_hot_path", value.show_hot_path);
  read_field(json, "sort", value.sort);
  read_field(json, "ascending", value.ascending);
}

void encode(const FunctionTreeParams& value, Json& json) {
  encode(static_cast<const TreeParams&>(value), json);
  write_field(json, "function", value.function);
}

void decode(const JsonReader& json, FunctionTreeParams& value) {
  decode(json, static_cast<TreeParams&>(value));
  read_field(json, "function", value.function);
}

void encode(const TreeRow& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "depth", value.depth);
  write_field(json, "percent_of_parent", value.percent_of_parent);
  write_field(json, "has_children", value.has_children);
  write_field(json, "is_expanded", value.is_expanded);
  write_field(json, "is_match", value.is_match);
  write_field(json, "is_hot", value.is_hot);
  write_field(json, "kind", value.kind);
}

void decode(const JsonReader& json, TreeRow& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "depth", value.depth);
  read_field(json, "percent_of_parent", value.percent_of_parent);
  read_field(json, "has_children", value.has_children);
  read_field(json, "is_expanded", value.is_expanded);
  read_field(json, "is_match", value.is_match);
  read_field(json, "is_hot", value.is_hot);
  read_field(json, "kind", value.kind);
}

void encode(const Tree& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "rows", value.rows);
  write_field(json, "row_count", value.row_count);
  write_field(json, "ancestors", value.ancestors);
  write_field(json, "hot_path", value.hot_path);
  write_field(json, "hot_row", value.hot_row);
}

void decode(const JsonReader& json, Tree& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "rows", value.rows);
  read_field(json, "row_count", value.row_count);
  read_field(json, "ancestors", value.ancestors);
  read_field(json, "hot_path", value.hot_path);
  read_field(json, "hot_row", value.hot_row);
}

void encode(const MethodsParams& value, Json& json) {
  encode(static_cast<const PageParams&>(value), json);
  write_field(json, "sort", value.sort);
  write_field(json, "ascending", value.ascending);
}

void decode(const JsonReader& json, MethodsParams& value) {
  decode(json, static_cast<PageParams&>(value));
  read_field(json, "sort", value.sort);
  read_field(json, "ascending", value.ascending);
}

void encode(const MethodRow& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "self_percent", value.self_percent);
  write_field(json, "sum_percent", value.sum_percent);
}

void decode(const JsonReader& json, MethodRow& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "self_percent", value.self_percent);
  read_field(json, "sum_percent", value.sum_percent);
}

void encode(const MethodList& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "rows", value.rows);
  write_field(json, "row_count", value.row_count);
}

void decode(const JsonReader& json, MethodList& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "rows", value.rows);
  read_field(json, "row_count", value.row_count);
}

void encode(const DocumentParams& value, Json& json) {
  make_object(json);
  write_field(json, "uri", value.uri);
}

void decode(const JsonReader& json, DocumentParams& value) {
  read_field(json, "uri", value.uri);
}

void encode(const TestList& value, Json& json) {
  make_object(json);
  write_field(json, "tests", value.tests);
  write_field(json, "programs", value.programs);
}

void decode(const JsonReader& json, TestList& value) {
  read_field(json, "tests", value.tests);
  read_field(json, "programs", value.programs);
}

void encode(const ProfileTestParams& value, Json& json) {
  make_object(json);
  write_field(json, "uri", value.uri);
  write_field(json, "name", value.name);
  write_field(json, "line", value.line);
  write_field(json, "build", value.build);
  write_field(json, "choose_build", value.choose_build);
  write_field(json, "sample_bytes", value.sample_bytes);
  write_field(json, "start_paused", value.start_paused);
  write_field(json, "arguments", value.arguments);
  write_field(json, "environment", value.environment);
  write_field(json, "working_folder", value.working_folder);
  write_field(json, "timeout_ms", value.timeout_ms);
  write_field(json, "build_flags", value.build_flags);
  write_field(json, "warm_up", value.warm_up);
  write_field(json, "traced_types", value.traced_types);
}

void decode(const JsonReader& json, ProfileTestParams& value) {
  read_field(json, "uri", value.uri);
  read_field(json, "name", value.name);
  read_field(json, "line", value.line);
  read_field(json, "build", value.build);
  read_field(json, "choose_build", value.choose_build);
  read_field(json, "sample_bytes", value.sample_bytes);
  read_field(json, "start_paused", value.start_paused);
  read_field(json, "arguments", value.arguments);
  read_field(json, "environment", value.environment);
  read_field(json, "working_folder", value.working_folder);
  read_field(json, "timeout_ms", value.timeout_ms);
  read_field(json, "build_flags", value.build_flags);
  read_field(json, "warm_up", value.warm_up);
  read_field(json, "traced_types", value.traced_types);
}

void encode(const RunParams& value, Json& json) {
  make_object(json);
  write_field(json, "run", value.run);
}

void decode(const JsonReader& json, RunParams& value) {
  read_field(json, "run", value.run);
}

void encode(const RunList& value, Json& json) {
  make_object(json);
  write_field(json, "runs", value.runs);
}

void decode(const JsonReader& json, RunList& value) {
  read_field(json, "runs", value.runs);
}

void encode(const OpenParams& value, Json& json) {
  make_object(json);
  write_field(json, "path", value.path);
  write_field(json, "binary", value.binary);
}

void decode(const JsonReader& json, OpenParams& value) {
  read_field(json, "path", value.path);
  read_field(json, "binary", value.binary);
}

void encode(const Output& value, Json& json) {
  make_object(json);
  write_field(json, "run", value.run);
  write_field(json, "text", value.text);
}

void decode(const JsonReader& json, Output& value) {
  read_field(json, "run", value.run);
  read_field(json, "text", value.text);
}

void encode(const LineRow& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "code", value.code);
}

void decode(const JsonReader& json, LineRow& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "code", value.code);
}

void encode(const LineList& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "rows", value.rows);
  write_field(json, "row_count", value.row_count);
}

void decode(const JsonReader& json, LineList& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "rows", value.rows);
  read_field(json, "row_count", value.row_count);
}

void encode(const TypeRow& value, Json& json) {
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "key", value.key);
  write_field(json, "name", value.name);
  write_field(json, "label", value.label);
  write_field(json, "kind", value.kind);
  write_field(json, "module", value.module);
  write_field(json, "alloc_space", value.alloc_space);
  write_field(json, "alloc_objects", value.alloc_objects);
  write_field(json, "inuse_space", value.inuse_space);
  write_field(json, "inuse_objects", value.inuse_objects);
  write_field(json, "peak_space", value.peak_space);
  write_field(json, "temporary_objects", value.temporary_objects);
}

void decode(const JsonReader& json, TypeRow& value) {
  decode(json, static_cast<Costs&>(value));
  read_field(json, "key", value.key);
  read_field(json, "name", value.name);
  read_field(json, "label", value.label);
  read_field(json, "kind", value.kind);
  read_field(json, "module", value.module);
  read_field(json, "alloc_space", value.alloc_space);
  read_field(json, "alloc_objects", value.alloc_objects);
  read_field(json, "inuse_space", value.inuse_space);
  read_field(json, "inuse_objects", value.inuse_objects);
  read_field(json, "peak_space", value.peak_space);
  read_field(json, "temporary_objects", value.temporary_objects);
}

void encode(const TypeList& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "rows", value.rows);
  write_field(json, "row_count", value.row_count);
}

void decode(const JsonReader& json, TypeList& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "rows", value.rows);
  read_field(json, "row_count", value.row_count);
}

void encode(const SizesParams& value, Json& json) {
  encode(static_cast<const ViewParams&>(value), json);
  write_field(json, "path", value.path);
  write_field(json, "line", value.line);
}

void decode(const JsonReader& json, SizesParams& value) {
  decode(json, static_cast<ViewParams&>(value));
  read_field(json, "path", value.path);
  read_field(json, "line", value.line);
}

void encode(const SizeRow& value, Json& json) {
  make_object(json);
  write_field(json, "min_bytes", value.min_bytes);
  write_field(json, "max_bytes", value.max_bytes);
  write_field(json, "objects", value.objects);
  write_field(json, "bytes", value.bytes);
  write_field(json, "percent", value.percent);
}

void decode(const JsonReader& json, SizeRow& value) {
  read_field(json, "min_bytes", value.min_bytes);
  read_field(json, "max_bytes", value.max_bytes);
  read_field(json, "objects", value.objects);
  read_field(json, "bytes", value.bytes);
  read_field(json, "percent", value.percent);
}

void encode(const Sizes& value, Json& json) {
  make_object(json);
  write_field(json, "rows", value.rows);
}

void decode(const JsonReader& json, Sizes& value) {
  read_field(json, "rows", value.rows);
}

void encode(const TimelineParams& value, Json& json) {
  encode(static_cast<const ViewParams&>(value), json);
  write_field(json, "from_ms", value.from_ms);
  write_field(json, "to_ms", value.to_ms);
  write_field(json, "points", value.points);
}

void decode(const JsonReader& json, TimelineParams& value) {
  decode(json, static_cast<ViewParams&>(value));
  read_field(json, "from_ms", value.from_ms);
  read_field(json, "to_ms", value.to_ms);
  read_field(json, "points", value.points);
}

void encode(const Series& value, Json& json) {
  make_object(json);
  write_field(json, "name", value.name);
  write_field(json, "label", value.label);
  write_field(json, "unit", value.unit);
  write_field(json, "values", value.values);
  write_field(json, "is_hidden", value.is_hidden);
}

void decode(const JsonReader& json, Series& value) {
  read_field(json, "name", value.name);
  read_field(json, "label", value.label);
  read_field(json, "unit", value.unit);
  read_field(json, "values", value.values);
  read_field(json, "is_hidden", value.is_hidden);
}

void encode(const TimelineMark& value, Json& json) {
  make_object(json);
  write_field(json, "time_ms", value.time_ms);
  write_field(json, "control", value.control);
  write_field(json, "label", value.label);
}

void decode(const JsonReader& json, TimelineMark& value) {
  read_field(json, "time_ms", value.time_ms);
  read_field(json, "control", value.control);
  read_field(json, "label", value.label);
}

void encode(const TimelineCollection& value, Json& json) {
  make_object(json);
  write_field(json, "start_ms", value.start_ms);
  write_field(json, "end_ms", value.end_ms);
  write_field(json, "number", value.number);
  write_field(json, "count", value.count);
  write_field(json, "is_forced", value.is_forced);
  write_field(json, "label", value.label);
}

void decode(const JsonReader& json, TimelineCollection& value) {
  read_field(json, "start_ms", value.start_ms);
  read_field(json, "end_ms", value.end_ms);
  read_field(json, "number", value.number);
  read_field(json, "count", value.count);
  read_field(json, "is_forced", value.is_forced);
  read_field(json, "label", value.label);
}

void encode(const Timeline& value, Json& json) {
  make_object(json);
  write_field(json, "duration_ms", value.duration_ms);
  write_field(json, "times_ms", value.times_ms);
  write_field(json, "series", value.series);
  write_field(json, "marks", value.marks);
  write_field(json, "epoch_ends_ms", value.epoch_ends_ms);
  write_field(json, "collections", value.collections);
}

void decode(const JsonReader& json, Timeline& value) {
  read_field(json, "duration_ms", value.duration_ms);
  read_field(json, "times_ms", value.times_ms);
  read_field(json, "series", value.series);
  read_field(json, "marks", value.marks);
  read_field(json, "epoch_ends_ms", value.epoch_ends_ms);
  read_field(json, "collections", value.collections);
}

void encode(const GraphParams& value, Json& json) {
  encode(static_cast<const ViewParams&>(value), json);
  write_field(json, "node_count", value.node_count);
}

void decode(const JsonReader& json, GraphParams& value) {
  decode(json, static_cast<ViewParams&>(value));
  read_field(json, "node_count", value.node_count);
}

void encode(const GraphNode& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "id", value.id);
}

void decode(const JsonReader& json, GraphNode& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "id", value.id);
}

void encode(const Graph& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "dot", value.dot);
  write_field(json, "nodes", value.nodes);
  write_field(json, "hidden_nodes", value.hidden_nodes);
}

void decode(const JsonReader& json, Graph& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "dot", value.dot);
  read_field(json, "nodes", value.nodes);
  read_field(json, "hidden_nodes", value.hidden_nodes);
}

void encode(const FunctionViewParams& value, Json& json) {
  encode(static_cast<const ViewParams&>(value), json);
  write_field(json, "function", value.function);
  write_field(json, "limit", value.limit);
}

void decode(const JsonReader& json, FunctionViewParams& value) {
  decode(json, static_cast<ViewParams&>(value));
  read_field(json, "function", value.function);
  read_field(json, "limit", value.limit);
}

void encode(const PeekCall& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "percent_of_function", value.percent_of_function);
  write_field(json, "is_inlined", value.is_inlined);
}

void decode(const JsonReader& json, PeekCall& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "percent_of_function", value.percent_of_function);
  read_field(json, "is_inlined", value.is_inlined);
}

void encode(const PeekRow& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "callers", value.callers);
  write_field(json, "callees", value.callees);
}

void decode(const JsonReader& json, PeekRow& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "callers", value.callers);
  read_field(json, "callees", value.callees);
}

void encode(const Peek& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "rows", value.rows);
  write_field(json, "row_count", value.row_count);
}

void decode(const JsonReader& json, Peek& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "rows", value.rows);
  read_field(json, "row_count", value.row_count);
}

void encode(const ListingLine& value, Json& json) {
  make_object(json);
  write_field(json, "text", value.text);
  write_field(json, "source", value.source);
  write_field(json, "address", value.address);
  write_field(json, "self", value.self);
  write_field(json, "total", value.total);
  write_field(json, "percent", value.percent);
  write_field(json, "remarks", value.remarks);
}

void decode(const JsonReader& json, ListingLine& value) {
  read_field(json, "text", value.text);
  read_field(json, "source", value.source);
  read_field(json, "address", value.address);
  read_field(json, "self", value.self);
  read_field(json, "total", value.total);
  read_field(json, "percent", value.percent);
  read_field(json, "remarks", value.remarks);
}

void encode(const ListingRow& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  encode(static_cast<const Costs&>(value), json);
  write_field(json, "lines", value.lines);
  write_field(json, "problem", value.problem);
}

void decode(const JsonReader& json, ListingRow& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "lines", value.lines);
  read_field(json, "problem", value.problem);
}

void encode(const Listing& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "rows", value.rows);
  write_field(json, "row_count", value.row_count);
}

void decode(const JsonReader& json, Listing& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "rows", value.rows);
  read_field(json, "row_count", value.row_count);
}

void encode(const ControlParams& value, Json& json) {
  make_object(json);
  write_field(json, "run", value.run);
  write_field(json, "control", value.control);
}

void decode(const JsonReader& json, ControlParams& value) {
  read_field(json, "run", value.run);
  read_field(json, "control", value.control);
}

void encode(const Diff& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "totals", value.totals);
  write_field(json, "notes", value.notes);
  write_field(json, "rows", value.rows);
  write_field(json, "lines", value.lines);
}

void decode(const JsonReader& json, Diff& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "totals", value.totals);
  read_field(json, "notes", value.notes);
  read_field(json, "rows", value.rows);
  read_field(json, "lines", value.lines);
}

void encode(const HistoryEntry& value, Json& json) {
  make_object(json);
  write_field(json, "path", value.path);
  write_field(json, "start_unix_ms", value.start_unix_ms);
  write_field(json, "result", value.result);
  write_field(json, "totals", value.totals);
  write_field(json, "is_pinned", value.is_pinned);
}

void decode(const JsonReader& json, HistoryEntry& value) {
  read_field(json, "path", value.path);
  read_field(json, "start_unix_ms", value.start_unix_ms);
  read_field(json, "result", value.result);
  read_field(json, "totals", value.totals);
  read_field(json, "is_pinned", value.is_pinned);
}

void encode(const History& value, Json& json) {
  make_object(json);
  write_field(json, "entries", value.entries);
}

void decode(const JsonReader& json, History& value) {
  read_field(json, "entries", value.entries);
}

void encode(const PinParams& value, Json& json) {
  encode(static_cast<const RunParams&>(value), json);
  write_field(json, "is_pinned", value.is_pinned);
}

void decode(const JsonReader& json, PinParams& value) {
  decode(json, static_cast<RunParams&>(value));
  read_field(json, "is_pinned", value.is_pinned);
}

void encode(const WatchParams& value, Json& json) {
  encode(static_cast<const ProfileTestParams&>(value), json);
  write_field(json, "is_watched", value.is_watched);
}

void decode(const JsonReader& json, WatchParams& value) {
  decode(json, static_cast<ProfileTestParams&>(value));
  read_field(json, "is_watched", value.is_watched);
}

void encode(const WatchedTest& value, Json& json) {
  make_object(json);
  write_field(json, "test_id", value.test_id);
  write_field(json, "uri", value.uri);
  write_field(json, "name", value.name);
  write_field(json, "activity", value.activity);
  write_field(json, "run", value.run);
  write_field(json, "error", value.error);
}

void decode(const JsonReader& json, WatchedTest& value) {
  read_field(json, "test_id", value.test_id);
  read_field(json, "uri", value.uri);
  read_field(json, "name", value.name);
  read_field(json, "activity", value.activity);
  read_field(json, "run", value.run);
  read_field(json, "error", value.error);
}

void encode(const WatchList& value, Json& json) {
  make_object(json);
  write_field(json, "tests", value.tests);
}

void decode(const JsonReader& json, WatchList& value) {
  read_field(json, "tests", value.tests);
}

void encode(const RankedTest& value, Json& json) {
  make_object(json);
  write_field(json, "name", value.name);
  write_field(json, "file", value.file);
  write_field(json, "line", value.line);
  write_field(json, "result", value.result);
  write_field(json, "duration_ms", value.duration_ms);
  write_field(json, "totals", value.totals);
  write_field(json, "path", value.path);
  write_field(json, "error", value.error);
  write_field(json, "overruns", value.overruns);
  write_field(json, "lines", value.lines);
}

void decode(const JsonReader& json, RankedTest& value) {
  read_field(json, "name", value.name);
  read_field(json, "file", value.file);
  read_field(json, "line", value.line);
  read_field(json, "result", value.result);
  read_field(json, "duration_ms", value.duration_ms);
  read_field(json, "totals", value.totals);
  read_field(json, "path", value.path);
  read_field(json, "error", value.error);
  read_field(json, "overruns", value.overruns);
  read_field(json, "lines", value.lines);
}

void encode(const Ranking& value, Json& json) {
  make_object(json);
  write_field(json, "rows", value.rows);
}

void decode(const JsonReader& json, Ranking& value) {
  read_field(json, "rows", value.rows);
}

void encode(const CursorParams& value, Json& json) {
  make_object(json);
  write_field(json, "uri", value.uri);
  write_field(json, "line", value.line);
  write_field(json, "run", value.run);
  write_field(json, "query", value.query);
}

void decode(const JsonReader& json, CursorParams& value) {
  read_field(json, "uri", value.uri);
  read_field(json, "line", value.line);
  read_field(json, "run", value.run);
  read_field(json, "query", value.query);
}

void encode(const FunctionPlace& value, Json& json) {
  encode(static_cast<const FunctionInfo&>(value), json);
  write_field(json, "run", value.run);
  write_field(json, "path", value.path);
}

void decode(const JsonReader& json, FunctionPlace& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  read_field(json, "run", value.run);
  read_field(json, "path", value.path);
}

void encode(const NodeParams& value, Json& json) {
  encode(static_cast<const ViewParams&>(value), json);
  write_field(json, "path", value.path);
}

void decode(const JsonReader& json, NodeParams& value) {
  decode(json, static_cast<ViewParams&>(value));
  read_field(json, "path", value.path);
}

void encode(const NodeLines& value, Json& json) {
  make_object(json);
  write_field(json, "lines", value.lines);
}

void decode(const JsonReader& json, NodeLines& value) {
  read_field(json, "lines", value.lines);
}

void encode(const Phase& value, Json& json) {
  make_object(json);
  write_field(json, "name", value.name);
  write_field(json, "clock_ms", value.clock_ms);
  write_field(json, "cpu_ms", value.cpu_ms);
  write_field(json, "is_part", value.is_part);
  write_field(json, "is_pause", value.is_pause);
}

void decode(const JsonReader& json, Phase& value) {
  read_field(json, "name", value.name);
  read_field(json, "clock_ms", value.clock_ms);
  read_field(json, "cpu_ms", value.cpu_ms);
  read_field(json, "is_part", value.is_part);
  read_field(json, "is_pause", value.is_pause);
}

void encode(const CollectionRow& value, Json& json) {
  make_object(json);
  write_field(json, "number", value.number);
  write_field(json, "time_ms", value.time_ms);
  write_field(json, "duration_ms", value.duration_ms);
  write_field(json, "pause_ms", value.pause_ms);
  write_field(json, "cpu_ms", value.cpu_ms);
  write_field(json, "heap_before", value.heap_before);
  write_field(json, "heap_at_end", value.heap_at_end);
  write_field(json, "heap_after", value.heap_after);
  write_field(json, "heap_goal", value.heap_goal);
  write_field(json, "cpu_percent", value.cpu_percent);
  write_field(json, "phases", value.phases);
  write_field(json, "processors", value.processors);
  write_field(json, "is_forced", value.is_forced);
  write_field(json, "generation", value.generation);
  write_field(json, "collected_objects", value.collected_objects);
  write_field(json, "collected_bytes", value.collected_bytes);
  write_field(json, "survived_objects", value.survived_objects);
  write_field(json, "survived_bytes", value.survived_bytes);
}

void decode(const JsonReader& json, CollectionRow& value) {
  read_field(json, "number", value.number);
  read_field(json, "time_ms", value.time_ms);
  read_field(json, "duration_ms", value.duration_ms);
  read_field(json, "pause_ms", value.pause_ms);
  read_field(json, "cpu_ms", value.cpu_ms);
  read_field(json, "heap_before", value.heap_before);
  read_field(json, "heap_at_end", value.heap_at_end);
  read_field(json, "heap_after", value.heap_after);
  read_field(json, "heap_goal", value.heap_goal);
  read_field(json, "cpu_percent", value.cpu_percent);
  read_field(json, "phases", value.phases);
  read_field(json, "processors", value.processors);
  read_field(json, "is_forced", value.is_forced);
  read_field(json, "generation", value.generation);
  read_field(json, "collected_objects", value.collected_objects);
  read_field(json, "collected_bytes", value.collected_bytes);
  read_field(json, "survived_objects", value.survived_objects);
  read_field(json, "survived_bytes", value.survived_bytes);
}

void encode(const SnapshotInfo& value, Json& json) {
  make_object(json);
  write_field(json, "number", value.number);
  write_field(json, "time_ms", value.time_ms);
  write_field(json, "label", value.label);
  write_field(json, "is_collected", value.is_collected);
}

void decode(const JsonReader& json, SnapshotInfo& value) {
  read_field(json, "number", value.number);
  read_field(json, "time_ms", value.time_ms);
  read_field(json, "label", value.label);
  read_field(json, "is_collected", value.is_collected);
}

void encode(const ClassesParams& value, Json& json) {
  encode(static_cast<const PageParams&>(value), json);
  write_field(json, "snapshot", value.snapshot);
  write_field(json, "against", value.against);
  write_field(json, "sort", value.sort);
  write_field(json, "ascending", value.ascending);
}

void decode(const JsonReader& json, ClassesParams& value) {
  decode(json, static_cast<PageParams&>(value));
  read_field(json, "snapshot", value.snapshot);
  read_field(json, "against", value.against);
  read_field(json, "sort", value.sort);
  read_field(json, "ascending", value.ascending);
}

void encode(const ClassRow& value, Json& json) {
  make_object(json);
  write_field(json, "key", value.key);
  write_field(json, "name", value.name);
  write_field(json, "label", value.label);
  write_field(json, "module", value.module);
  write_field(json, "count", value.count);
  write_field(json, "bytes", value.bytes);
  write_field(json, "accumulated_count", value.accumulated_count);
  write_field(json, "accumulated_bytes", value.accumulated_bytes);
  write_field(json, "is_traced", value.is_traced);
  write_field(json, "count_change", value.count_change);
  write_field(json, "bytes_change", value.bytes_change);
}

void decode(const JsonReader& json, ClassRow& value) {
  read_field(json, "key", value.key);
  read_field(json, "name", value.name);
  read_field(json, "label", value.label);
  read_field(json, "module", value.module);
  read_field(json, "count", value.count);
  read_field(json, "bytes", value.bytes);
  read_field(json, "accumulated_count", value.accumulated_count);
  read_field(json, "accumulated_bytes", value.accumulated_bytes);
  read_field(json, "is_traced", value.is_traced);
  read_field(json, "count_change", value.count_change);
  read_field(json, "bytes_change", value.bytes_change);
}

void encode(const ClassTable& value, Json& json) {
  make_object(json);
  write_field(json, "snapshots", value.snapshots);
  write_field(json, "snapshot", value.snapshot);
  write_field(json, "reset_ms", value.reset_ms);
  write_field(json, "rows", value.rows);
  write_field(json, "row_count", value.row_count);
  write_field(json, "count", value.count);
  write_field(json, "bytes", value.bytes);
  write_field(json, "count_change", value.count_change);
  write_field(json, "bytes_change", value.bytes_change);
}

void decode(const JsonReader& json, ClassTable& value) {
  read_field(json, "snapshots", value.snapshots);
  read_field(json, "snapshot", value.snapshot);
  read_field(json, "reset_ms", value.reset_ms);
  read_field(json, "rows", value.rows);
  read_field(json, "row_count", value.row_count);
  read_field(json, "count", value.count);
  read_field(json, "bytes", value.bytes);
  read_field(json, "count_change", value.count_change);
  read_field(json, "bytes_change", value.bytes_change);
}

void encode(const InstancesParams& value, Json& json) {
  make_object(json);
  write_field(json, "run", value.run);
  write_field(json, "type", value.type);
  write_field(json, "thread", value.thread);
  write_field(json, "limit", value.limit);
}

void decode(const JsonReader& json, InstancesParams& value) {
  read_field(json, "run", value.run);
  read_field(json, "type", value.type);
  read_field(json, "thread", value.thread);
  read_field(json, "limit", value.limit);
}

void encode(const Value& value, Json& json) {
  make_object(json);
  write_field(json, "id", value.id);
  write_field(json, "type", value.type);
  write_field(json, "text", value.text);
}

void decode(const JsonReader& json, Value& value) {
  read_field(json, "id", value.id);
  read_field(json, "type", value.type);
  read_field(json, "text", value.text);
}

void encode(const InstanceList& value, Json& json) {
  make_object(json);
  write_field(json, "instances", value.instances);
  write_field(json, "count", value.count);
}

void decode(const JsonReader& json, InstanceList& value) {
  read_field(json, "instances", value.instances);
  read_field(json, "count", value.count);
}

void encode(const InstanceParams& value, Json& json) {
  make_object(json);
  write_field(json, "run", value.run);
  write_field(json, "id", value.id);
}

void decode(const JsonReader& json, InstanceParams& value) {
  read_field(json, "run", value.run);
  read_field(json, "id", value.id);
}

void encode(const Member& value, Json& json) {
  make_object(json);
  write_field(json, "name", value.name);
  write_field(json, "value", value.value);
}

void decode(const JsonReader& json, Member& value) {
  read_field(json, "name", value.name);
  read_field(json, "value", value.value);
}

void encode(const Retainer& value, Json& json) {
  make_object(json);
  write_field(json, "holder", value.holder);
  write_field(json, "through", value.through);
  write_field(json, "source", value.source);
}

void decode(const JsonReader& json, Retainer& value) {
  read_field(json, "holder", value.holder);
  read_field(json, "through", value.through);
  read_field(json, "source", value.source);
}

void encode(const Instance& value, Json& json) {
  make_object(json);
  write_field(json, "value", value.value);
  write_field(json, "bytes", value.bytes);
  write_field(json, "members", value.members);
  write_field(json, "member_count", value.member_count);
  write_field(json, "retaining_path", value.retaining_path);
  write_field(json, "path_length", value.path_length);
  write_field(json, "root", value.root);
}

void decode(const JsonReader& json, Instance& value) {
  read_field(json, "value", value.value);
  read_field(json, "bytes", value.bytes);
  read_field(json, "members", value.members);
  read_field(json, "member_count", value.member_count);
  read_field(json, "retaining_path", value.retaining_path);
  read_field(json, "path_length", value.path_length);
  read_field(json, "root", value.root);
}

void encode(const TraceParams& value, Json& json) {
  make_object(json);
  write_field(json, "run", value.run);
  write_field(json, "type", value.type);
  write_field(json, "is_traced", value.is_traced);
}

void decode(const JsonReader& json, TraceParams& value) {
  read_field(json, "run", value.run);
  read_field(json, "type", value.type);
  read_field(json, "is_traced", value.is_traced);
}

void encode(const AttachParams& value, Json& json) {
  make_object(json);
  write_field(json, "url", value.url);
  write_field(json, "traced_types", value.traced_types);
}

void decode(const JsonReader& json, AttachParams& value) {
  read_field(json, "url", value.url);
  read_field(json, "traced_types", value.traced_types);
}

void encode(const TypeSlice& value, Json& json) {
  make_object(json);
  write_field(json, "name", value.name);
  write_field(json, "label", value.label);
  write_field(json, "kind", value.kind);
  write_field(json, "value", value.value);
  write_field(json, "percent", value.percent);
}

void decode(const JsonReader& json, TypeSlice& value) {
  read_field(json, "name", value.name);
  read_field(json, "label", value.label);
  read_field(json, "kind", value.kind);
  read_field(json, "value", value.value);
  read_field(json, "percent", value.percent);
}

void encode(const CollectionTypes& value, Json& json) {
  make_object(json);
  write_field(json, "number", value.number);
  write_field(json, "unit", value.unit);
  write_field(json, "collected", value.collected);
  write_field(json, "survived", value.survived);
}

void decode(const JsonReader& json, CollectionTypes& value) {
  read_field(json, "number", value.number);
  read_field(json, "unit", value.unit);
  read_field(json, "collected", value.collected);
  read_field(json, "survived", value.survived);
}

void encode(const CollectionsParams& value, Json& json) {
  encode(static_cast<const PageParams&>(value), json);
  write_field(json, "sort", value.sort);
  write_field(json, "ascending", value.ascending);
  write_field(json, "selected", value.selected);
}

void decode(const JsonReader& json, CollectionsParams& value) {
  decode(json, static_cast<PageParams&>(value));
  read_field(json, "sort", value.sort);
  read_field(json, "ascending", value.ascending);
  read_field(json, "selected", value.selected);
}

void encode(const CollectionList& value, Json& json) {
  make_object(json);
  write_field(json, "rows", value.rows);
  write_field(json, "row_count", value.row_count);
  write_field(json, "forced_count", value.forced_count);
  write_field(json, "pause_ms", value.pause_ms);
  write_field(json, "longest_pause_ms", value.longest_pause_ms);
  write_field(json, "cpu_ms", value.cpu_ms);
  write_field(json, "size_step", value.size_step);
  write_field(json, "types", value.types);
}

void decode(const JsonReader& json, CollectionList& value) {
  read_field(json, "rows", value.rows);
  read_field(json, "row_count", value.row_count);
  read_field(json, "forced_count", value.forced_count);
  read_field(json, "pause_ms", value.pause_ms);
  read_field(json, "longest_pause_ms", value.longest_pause_ms);
  read_field(json, "cpu_ms", value.cpu_ms);
  read_field(json, "size_step", value.size_step);
  read_field(json, "types", value.types);
}

void encode(const MonitorParams& value, Json& json) {
  make_object(json);
  write_field(json, "url", value.url);
  write_field(json, "interval_ms", value.interval_ms);
}

void decode(const JsonReader& json, MonitorParams& value) {
  read_field(json, "url", value.url);
  read_field(json, "interval_ms", value.interval_ms);
}

}  // namespace heaplight::messages
