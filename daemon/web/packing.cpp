#include "daemon/web/packing.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <new>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "protocol/text.h"

namespace heaplight::web {
namespace {

using messages::Json;

/// Takes out what would not compress: a function's long names, which recur too far apart, and digits never shown.
class Shrinker {
 public:
  void shrink(Json& value) {
    if (value.is_object() && value.contains("full_name")) share_names(value);
    for (const auto& [field, part] : value.items()) {
      if (part.is_structured()) shrink(part);
      if (part.is_number_float() && field.find("percent") != std::string::npos) part = five_digits(part);
    }
  }

  Json take_functions() { return std::move(functions_); }

 private:
  static double five_digits(double value) {
    constexpr double smallest = 1e-12;
    if (std::abs(value) < smallest) return value;
    const double scale = std::pow(10, 4 - std::floor(std::log10(std::abs(value))));
    return std::round(value * scale) / scale;
  }

  static void shorten(std::string& name) {
    constexpr std::size_t longest_bytes = 2000;
    if (name.size() <= longest_bytes) return;
    name.resize(whole_characters_size(std::string_view(name).substr(0, longest_bytes)));
    name += "…";
  }

  void share_names(Json& row) {
    Json names;
    for (const char* field : {"key", "name", "label", "full_name", "module", "is_user"}) {
      names[field] = std::move(row[field]);
      row.erase(field);
    }
    for (const char* field : {"name", "label", "full_name"}) shorten(names[field].get_ref<std::string&>());
    const auto [entry, is_new] = indices_.try_emplace(names.dump(), functions_.size());
    if (is_new) functions_.push_back(std::move(names));
    row["names"] = entry->second;
  }

  std::map<std::string, std::size_t> indices_;
  Json functions_ = Json::array();
};

std::vector<unsigned char> deflated(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::vector<unsigned char> bytes(size);
  if (compress(bytes.data(), &size, reinterpret_cast<const Bytef*>(text.data()), text.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  bytes.resize(size);
  return bytes;
}

std::string base64(const std::vector<unsigned char>& bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (std::size_t i = 0; i < 3; ++i) group = group << 8 | (i < count ? bytes[at + i] : 0U);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace

std::string pack(Json replies) {
  Shrinker shrinker;
  shrinker.shrink(replies);
  Json packed;
  packed["replies"] = std::move(replies);
  packed["functions"] = shrinker.take_functions();
  return base64(deflated(packed.dump()));
}

}  // namespace heaplight::web
