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
    "name", "self", "total", "self_bytes", "total_bytes", "self_objects", "total_objects",
};

void encode(SortColumn value, Json& json) {
  encode(sort_column_names[static_cast<std::size_t>(value)], json);
}

void decode(const JsonReader& json, SortColumn& value) {
  value = static_cast<SortColumn>(json.one_of(sort_column_names));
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
}

void decode(const JsonReader& json, MetricTotal& value) {
  read_field(json, "name", value.name);
  read_field(json, "label", value.label);
  read_field(json, "unit", value.unit);
  read_field(json, "total", value.total);
}

void encode(const BuildInfo& value, Json& json) {
  make_object(json);
  write_field(json, "folder", value.folder);
  write_field(json, "configuration", value.configuration);
  write_field(json, "preset", value.preset);
  write_field(json, "target", value.target);
  write_field(json, "is_private", value.is_private);
}

void decode(const JsonReader& json, BuildInfo& value) {
  read_field(json, "folder", value.folder);
  read_field(json, "configuration", value.configuration);
  read_field(json, "preset", value.preset);
  read_field(json, "target", value.target);
  read_field(json, "is_private", value.is_private);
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
}

void encode(const Query& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "filter", value.filter);
}

void decode(const JsonReader& json, Query& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "filter", value.filter);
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
}

void decode(const JsonReader& json, Costs& value) {
  read_field(json, "self", value.self);
  read_field(json, "total", value.total);
  read_field(json, "self_bytes", value.self_bytes);
  read_field(json, "total_bytes", value.total_bytes);
  read_field(json, "self_objects", value.self_objects);
  read_field(json, "total_objects", value.total_objects);
  read_field(json, "percent", value.percent);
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
}

void decode(const JsonReader& json, SummaryLine& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
}

void encode(const Summary& value, Json& json) {
  make_object(json);
  write_field(json, "totals", value.totals);
  write_field(json, "top_lines", value.top_lines);
  write_field(json, "in_use_lines", value.in_use_lines);
}

void decode(const JsonReader& json, Summary& value) {
  read_field(json, "totals", value.totals);
  read_field(json, "top_lines", value.top_lines);
  read_field(json, "in_use_lines", value.in_use_lines);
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
}

void decode(const JsonReader& json, TreeParams& value) {
  decode(json, static_cast<PageParams&>(value));
  read_field(json, "expanded", value.expanded);
  read_field(json, "collapsed", value.collapsed);
  read_field(json, "expand_all", value.expand_all);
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
}

void decode(const JsonReader& json, TreeRow& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
  read_field(json, "depth", value.depth);
  read_field(json, "percent_of_parent", value.percent_of_parent);
  read_field(json, "has_children", value.has_children);
  read_field(json, "is_expanded", value.is_expanded);
  read_field(json, "is_match", value.is_match);
}

void encode(const Tree& value, Json& json) {
  make_object(json);
  write_field(json, "metric", value.metric);
  write_field(json, "rows", value.rows);
  write_field(json, "row_count", value.row_count);
  write_field(json, "ancestors", value.ancestors);
}

void decode(const JsonReader& json, Tree& value) {
  read_field(json, "metric", value.metric);
  read_field(json, "rows", value.rows);
  read_field(json, "row_count", value.row_count);
  read_field(json, "ancestors", value.ancestors);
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
}

void decode(const JsonReader& json, MethodRow& value) {
  decode(json, static_cast<FunctionInfo&>(value));
  decode(json, static_cast<Costs&>(value));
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
}

void decode(const JsonReader& json, TestList& value) {
  read_field(json, "tests", value.tests);
}

void encode(const ProfileTestParams& value, Json& json) {
  make_object(json);
  write_field(json, "uri", value.uri);
  write_field(json, "name", value.name);
  write_field(json, "line", value.line);
  write_field(json, "build", value.build);
  write_field(json, "choose_build", value.choose_build);
}

void decode(const JsonReader& json, ProfileTestParams& value) {
  read_field(json, "uri", value.uri);
  read_field(json, "name", value.name);
  read_field(json, "line", value.line);
  read_field(json, "build", value.build);
  read_field(json, "choose_build", value.choose_build);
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
}

void decode(const JsonReader& json, OpenParams& value) {
  read_field(json, "path", value.path);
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

}  // namespace heaplight::messages
