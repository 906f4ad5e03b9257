// Turns JSON into typed values and back. A type takes part by overloading `encode` and `decode`.
// Only json_fwd.hpp is included, so that binding a type costs little to compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/error.h"
#include "protocol/method.h"

namespace heaplight::messages {

using Json = nlohmann::json;

/// Its cause names the field, such as `params.zoom[2]`.
class DecodeError : public UserError {
 public:
  using UserError::UserError;
};

/// A JSON value and the way to it. It must not outlive the value, or the reader that it came from.
/// Asking for what the value is not throws DecodeError.
class JsonReader {
 public:
  JsonReader(const Json& value, std::string_view name) : value_(&value), name_(name) {}

  /// Whether it is missing or null.
  [[nodiscard]] bool is_absent() const;
  [[nodiscard]] JsonReader field(std::string_view name) const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] JsonReader element(std::size_t index) const;
  /// The index of this string in `names`.
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> names) const;

  [[nodiscard]] const Json& value() const;
  [[noreturn]] void fail(std::string_view expected) const;

 private:
  JsonReader(const Json* value, const JsonReader* parent, std::string_view name, std::size_t index)
      : value_(value), parent_(parent), name_(name), index_(index) {}

  [[nodiscard]] std::string path() const;

  const Json* value_;
  const JsonReader* parent_ = nullptr;
  std::string_view name_;  ///< Empty for an element of an array.
  std::size_t index_ = 0;
};

void decode(const JsonReader& json, std::string& value);
void decode(const JsonReader& json, std::int64_t& value);
void decode(const JsonReader& json, double& value);
void decode(const JsonReader& json, bool& value);
inline void decode(const JsonReader& /*json*/, NoParams& /*value*/) {}

template <class T>
void decode(const JsonReader& json, std::vector<T>& values) {
  values.resize(json.size());
  for (std::size_t i = 0; i < values.size(); ++i) decode(json.element(i), values[i]);
}

template <class T>
void decode(const JsonReader& json, std::optional<T>& value) {
  value.reset();
  if (!json.is_absent()) decode(json, value.emplace());
}

template <class T>
void read_field(const JsonReader& object, std::string_view name, T& value) {
  decode(object.field(name), value);
}

template <class T>
T decoded(const JsonReader& json) {
  T value{};
  decode(json, value);
  return value;
}

void make_object(Json& json);
void make_array(Json& json);
Json& add_field(Json& object, std::string_view name);
Json& add_element(Json& array);

void encode(std::string_view value, Json& json);
void encode(std::int64_t value, Json& json);
void encode(double value, Json& json);
void encode(bool value, Json& json);

template <class T>
void encode(const std::vector<T>& values, Json& json) {
  make_array(json);
  for (const T& value : values) encode(value, add_element(json));
}

template <class T>
void write_field(Json& object, std::string_view name, const T& value) {
  encode(value, add_field(object, name));
}

template <class T>
void write_field(Json& object, std::string_view name, const std::optional<T>& value) {
  if (value) write_field(object, name, *value);
}

/// One line of ASCII, safe on a terminal. Bytes that are not UTF-8, which symbols and output may hold, become U+FFFD.
std::string serialize(const Json& json);

/// The text of the value that `write(value, json)` makes, for callers that do not include json.hpp.
std::string serialize(const void* value, void (*write)(const void*, Json&));

template <class T>
std::string to_json_text(const T& value) {
  return serialize(&value, [](const void* erased, Json& json) { encode(*static_cast<const T*>(erased), json); });
}

}  // namespace heaplight::messages
