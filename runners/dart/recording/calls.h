// Calls whose refusal is no error: an isolate may end at any moment, and not every VM knows every method.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runners/dart/service/vm_service.h"
#include "runners/json/fields.h"

namespace heaplight::runners::dart {

/// Null if the call was refused, and nothing if its reply has not come within `time`.
inline std::optional<Json> reply_within(VmService& vm, std::int64_t call, std::chrono::milliseconds time) {
  try {
    return vm.take_result(call, time);
  } catch (const ServiceError&) {
    return std::optional<Json>(std::in_place);
  }
}

/// Null if the call was refused, as for the next two.
inline Json reply_to(VmService& vm, std::int64_t call) {
  for (;;) {
    if (auto reply = reply_within(vm, call, std::chrono::seconds(1))) return std::move(*reply);
  }
}

inline Json ask_vm(VmService& vm, std::string_view method, const Json& params = {}) {
  return reply_to(vm, vm.send(method, params));
}

inline Json ask_isolate(VmService& vm, const std::string& isolate, std::string_view method, Json params = {}) {
  params["isolateId"] = isolate;
  return ask_vm(vm, method, params);
}

/// A size or a count, within bounds that keep sums of them from overflowing.
inline std::int64_t amount_field(const Json& object, const char* key) {
  return std::clamp<std::int64_t>(integer_field(object, key), 0, std::int64_t{1} << 40);
}

inline bool is_set(const Json& object, const char* key) { return field(object, key) == true; }

}  // namespace heaplight::runners::dart
