#include "runners/json/fields.h"

#include <nlohmann/json.hpp>

namespace heaplight::runners {

const nlohmann::json& field(const nlohmann::json& object, const char* key) {
  static const nlohmann::json none;
  const auto found = object.find(key);
  return found != object.end() ? *found : none;
}

std::string text_field(const nlohmann::json& object, const char* key) {
  const nlohmann::json& value = field(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

int number_field(const nlohmann::json& object, const char* key) {
  const nlohmann::json& value = field(object, key);
  return value.is_number_integer() ? value.get<int>() : 0;
}

std::int64_t integer_field(const nlohmann::json& object, const char* key) {
  const nlohmann::json& value = field(object, key);
  return value.is_number_integer() ? value.get<std::int64_t>() : 0;
}

}  // namespace heaplight::runners
