#include "daemon/workspace/imports/url.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "protocol/error.h"
#include "protocol/text.h"
#include "runners/text/words.h"

namespace heaplight::workspace {

Url::Url(const std::string& text) {
  const std::string scheme = ascii_lowercase(text.substr(0, text.find(':')));
  if (scheme != "http" && scheme != "https") {
    throw UserError(fmt::format("Heaplight does not fetch {} URLs.", scheme), "Name a file, or an http or https URL.");
  }
  set_part(CURLUPART_URL, text);
}

std::string Url::part(CURLUPart which) const {
  char* text = nullptr;
  libcurl().url_get(parts_.get(), which, &text, 0);
  const std::unique_ptr<char, decltype(&curl_free)> owned(text, libcurl().free);
  return text != nullptr ? text : "";
}

void Url::set_part(CURLUPart which, const std::string& text) {
  // It is not repeated, since there is no telling which part is the password.
  if (libcurl().url_set(parts_.get(), which, text.c_str(), 0) != CURLUE_OK) {
    throw UserError("The URL is not valid.", "Write it like http://localhost:6060/debug/pprof/heap.");
  }
}

std::optional<std::string> Url::parameter(std::string_view name) const {
  const std::string start = fmt::format("{}=", name);
  for (const std::string& pair : runners::split(part(CURLUPART_QUERY), "&")) {
    if (pair.starts_with(start)) return pair.substr(start.size());
  }
  return std::nullopt;
}

std::string Url::server() const {
  return part(CURLUPART_HOST) + (part(CURLUPART_PORT).empty() ? "" : ':' + part(CURLUPART_PORT));
}

std::string Url::shown() const { return part(CURLUPART_SCHEME) + "://" + server() + part(CURLUPART_PATH); }

std::chrono::seconds Url::measuring_time() const {
  std::uint32_t seconds = 0;
  if (const std::optional<std::string> text = parameter("seconds")) {
    std::from_chars(text->data(), text->data() + text->size(), seconds);
  } else if (part(CURLUPART_PATH).ends_with("/pprof/profile")) {
    seconds = 30;  // What Go and gperftools take for a CPU profile by default.
  }
  return std::chrono::seconds(std::min<std::uint32_t>(seconds, 7 * 24 * 3600));
}

}  // namespace heaplight::workspace
