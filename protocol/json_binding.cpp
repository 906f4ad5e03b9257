#include "protocol/json_binding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

namespace heaplight::messages {

bool JsonReader::is_absent() const { return value().is_null(); }

const Json& JsonReader::value() const {
  static const Json missing;
  return value_ != nullptr ? *value_ : missing;
}

JsonReader JsonReader::field(std::string_view name) const {
  if (!value().is_object()) fail("an object");
  const auto found = value_->find(std::string(name));
  return {found != value_->end() ? &*found : nullptr, this, name, 0};
}

std::size_t JsonReader::size() const {
  if (!value().is_array()) fail("an array");
  return value_->size();
}

JsonReader JsonReader::element(std::size_t index) const {
  return {index < size() ? &(*value_)[index] : nullptr, this, {}, index};
}

std::size_t JsonReader::one_of(std::span<const std::string_view> names) const {
  const auto found =
      value().is_string() ? std::ranges::find(names, value_->get_ref<const std::string&>()) : names.end();
  if (found == names.end()) fail(fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
  return static_cast<std::size_t>(found - names.begin());
}

void JsonReader::fail(std::string_view expected) const {
  constexpr std::size_t longest_quote = 40;
  std::string found = "missing";
  if (value_ != nullptr)
    found = value_->is_structured() ? fmt::format("an {}", value_->type_name()) : serialize(*value_);
  if (found.size() > longest_quote) found = "a long string";
  throw DecodeError(fmt::format("`{}` is {}.", path(), found), fmt::format("Send {}.", expected));
}

std::string JsonReader::path() const {
  if (parent_ == nullptr) return std::string(name_);
  return name_.empty() ? fmt::format("{}[{}]", parent_->path(), index_) : fmt::format("{}.{}", parent_->path(), name_);
}

void decode(const JsonReader& json, std::string& value) {
  if (!json.value().is_string()) json.fail("a string");
  value = json.value().get<std::string>();
}

void decode(const JsonReader& json, std::int64_t& value) {
  const Json& number = json.value();
  constexpr auto largest = std::numeric_limits<std::int64_t>::max();
  // Some clients hold every number as a double, and write 3 as 3.0.
  const bool is_whole = number.is_number() && std::trunc(number.get<double>()) == number.get<double>();
  if (!is_whole || std::abs(number.get<double>()) >= static_cast<double>(largest)) json.fail("a whole number");
  value = number.get<std::int64_t>();
}

void decode(const JsonReader& json, double& value) {
  if (!json.value().is_number()) json.fail("a number");
  value = json.value().get<double>();
}

void decode(const JsonReader& json, bool& value) {
  if (!json.value().is_boolean()) json.fail("true or false");
  value = json.value().get<bool>();
}

void make_object(Json& json) {
  // A struct with two bases is begun twice.
  if (!json.is_object()) json = Json::object();
}

void make_array(Json& json) { json = Json::array(); }
Json& add_field(Json& object, std::string_view name) { return object[std::string(name)]; }
Json& add_element(Json& array) { return array.emplace_back(); }

void encode(std::string_view value, Json& json) { json = value; }
void encode(std::int64_t value, Json& json) { json = value; }
void encode(double value, Json& json) { json = value; }
void encode(bool value, Json& json) { json = value; }

std::string serialize(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

std::string serialize(const void* value, void (*write)(const void*, Json&)) {
  Json json;
  write(value, json);
  return serialize(json);
}

}  // namespace heaplight::messages
