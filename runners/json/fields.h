// Reads messages in which any field may be absent, null or of another type.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace heaplight::runners {

/// Null if there is none, and so empty as a range.
const nlohmann::json& field(const nlohmann::json& object, const char* key);
std::string text_field(const nlohmann::json& object, const char* key);
int number_field(const nlohmann::json& object, const char* key);
/// 0 unless it is a whole number.
std::int64_t integer_field(const nlohmann::json& object, const char* key);

}  // namespace heaplight::runners
