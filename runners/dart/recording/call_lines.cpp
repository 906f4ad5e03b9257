#include "runners/dart/recording/call_lines.h"

#include "runners/dart/recording/calls.h"

namespace heaplight::runners::dart {

template <class Predicate>
std::uint32_t CallLines::only_line(const Isolate& isolate, const Json& caller, Predicate matches) {
  const auto [entry, is_new] = calls_.try_emplace({isolate.group, text_field(caller, "id")});
  if (is_new) entry->second = calls_in(isolate, field(caller, "location"));
  std::uint32_t line = 0;
  for (const Call& call : entry->second) {
    if (!matches(call)) continue;
    if (line != 0 && line != call.line) return 0;
    line = call.line;
  }
  return line;
}

std::uint32_t CallLines::of_call(const Isolate& isolate, const Json& caller, const Json& callee) {
  const std::string id = text_field(callee, "id");
  const std::string name = text_field(callee, callee.contains("_vmName") ? "_vmName" : "name");
  const bool is_method = !is_set(callee, "static");
  return only_line(isolate, caller,
                   [&](const Call& call) { return call.target == id || (is_method && call.target == name); });
}

std::uint32_t CallLines::of_construction(const Isolate& isolate, const Json& caller, const std::string& class_id) {
  return only_line(isolate, caller, [&](const Call& call) { return call.constructed_class == class_id; });
}

std::vector<CallLines::Call> CallLines::calls_in(const Isolate& isolate, const Json& location) {
  const std::string script = text_field(field(location, "script"), "id");
  const std::int64_t start = integer_field(location, "tokenPos");
  const Json report = ask_isolate(vm_, isolate.id, "getSourceReport",
                                  {{"reports", Json::array({"_CallSites"})},
                                   {"scriptId", script},
                                   {"tokenPos", start},
                                   {"endTokenPos", integer_field(location, "endTokenPos")}});
  const Lines& lines = lines_of(isolate, script);
  std::vector<Call> calls;
  for (const Json& range : field(report, "ranges")) {
    if (integer_field(range, "startPos") != start) continue;
    for (const Json& site : field(range, "callSites")) {
      const auto line = lines.find(integer_field(site, "tokenPos"));
      if (line == lines.end()) continue;
      Call call{.line = line->second, .target = text_field(site, "name")};
      for (const Json& entry : field(site, "cacheEntries")) {
        const Json& target = field(entry, "target");
        const bool is_constructor = text_field(target, "_kind") == "Constructor";
        if (is_constructor || is_set(target, "static")) call.target = text_field(target, "id");
        // A factory is static, and makes its object in a frame of its own.
        if (is_constructor && !is_set(target, "static")) {
          call.constructed_class = text_field(field(target, "owner"), "id");
        }
      }
      calls.push_back(std::move(call));
    }
  }
  return calls;
}

const CallLines::Lines& CallLines::lines_of(const Isolate& isolate, const std::string& script) {
  const auto [entry, is_new] = scripts_.try_emplace({isolate.group, script});
  if (!is_new) return entry->second;
  const Json described = ask_isolate(vm_, isolate.id, "getObject", {{"objectId", script}});
  // A row is a line's number, and then the position and the column of each of its tokens.
  for (const Json& row : field(described, "tokenPosTable")) {
    for (std::size_t index = 1; row.is_array() && index < row.size(); index += 2) {
      if (row[0].is_number_unsigned() && row[index].is_number_integer()) {
        entry->second[row[index].get<std::int64_t>()] = row[0].get<std::uint32_t>();
      }
    }
  }
  return entry->second;
}

}  // namespace heaplight::runners::dart
