// Generated from protocol/schema.json by `npm run generate`. Do not edit.
#pragma once

#include "protocol/generated/messages.h"
#include "protocol/json_binding.h"

namespace heaplight::messages {

void encode(RunState value, Json& json);
void decode(const JsonReader& json, RunState& value);
void encode(RunResult value, Json& json);
void decode(const JsonReader& json, RunResult& value);
void encode(NoteLevel value, Json& json);
void decode(const JsonReader& json, NoteLevel& value);
void encode(SortColumn value, Json& json);
void decode(const JsonReader& json, SortColumn& value);

void encode(const SourceLine& value, Json& json);
void decode(const JsonReader& json, SourceLine& value);
void encode(const Test& value, Json& json);
void decode(const JsonReader& json, Test& value);
void encode(const Note& value, Json& json);
void decode(const JsonReader& json, Note& value);
void encode(const MetricTotal& value, Json& json);
void decode(const JsonReader& json, MetricTotal& value);
void encode(const BuildInfo& value, Json& json);
void decode(const JsonReader& json, BuildInfo& value);
void encode(const RunInfo& value, Json& json);
void decode(const JsonReader& json, RunInfo& value);
void encode(const Query& value, Json& json);
void decode(const JsonReader& json, Query& value);
void encode(const FunctionInfo& value, Json& json);
void decode(const JsonReader& json, FunctionInfo& value);
void encode(const Costs& value, Json& json);
void decode(const JsonReader& json, Costs& value);
void encode(const ViewParams& value, Json& json);
void decode(const JsonReader& json, ViewParams& value);
void encode(const SummaryLine& value, Json& json);
void decode(const JsonReader& json, SummaryLine& value);
void encode(const Summary& value, Json& json);
void decode(const JsonReader& json, Summary& value);
void encode(const FlameParams& value, Json& json);
void decode(const JsonReader& json, FlameParams& value);
void encode(const FlameNode& value, Json& json);
void decode(const JsonReader& json, FlameNode& value);
void encode(const Flame& value, Json& json);
void decode(const JsonReader& json, Flame& value);
void encode(const PageParams& value, Json& json);
void decode(const JsonReader& json, PageParams& value);
void encode(const TreeParams& value, Json& json);
void decode(const JsonReader& json, TreeParams& value);
void encode(const FunctionTreeParams& value, Json& json);
void decode(const JsonReader& json, FunctionTreeParams& value);
void encode(const TreeRow& value, Json& json);
void decode(const JsonReader& json, TreeRow& value);
void encode(const Tree& value, Json& json);
void decode(const JsonReader& json, Tree& value);
void encode(const MethodsParams& value, Json& json);
void decode(const JsonReader& json, MethodsParams& value);
void encode(const MethodRow& value, Json& json);
void decode(const JsonReader& json, MethodRow& value);
void encode(const MethodList& value, Json& json);
void decode(const JsonReader& json, MethodList& value);
void encode(const DocumentParams& value, Json& json);
void decode(const JsonReader& json, DocumentParams& value);
void encode(const TestList& value, Json& json);
void decode(const JsonReader& json, TestList& value);
void encode(const ProfileTestParams& value, Json& json);
void decode(const JsonReader& json, ProfileTestParams& value);
void encode(const RunParams& value, Json& json);
void decode(const JsonReader& json, RunParams& value);
void encode(const RunList& value, Json& json);
void decode(const JsonReader& json, RunList& value);
void encode(const OpenParams& value, Json& json);
void decode(const JsonReader& json, OpenParams& value);
void encode(const Output& value, Json& json);
void decode(const JsonReader& json, Output& value);

}  // namespace heaplight::messages
