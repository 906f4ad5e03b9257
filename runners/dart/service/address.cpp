#include "runners/dart/service/address.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>

#include "protocol/error.h"
#include "protocol/percent_coding.h"
#include "runners/text/words.h"

namespace heaplight::runners::dart {
namespace {

UserError no_address() {
  return {"That is not the URL of a Dart VM's service.",
          "Give the one that `dart --enable-vm-service` or `flutter run` prints, such as "
          "http://127.0.0.1:8181/AbC12=/."};
}

std::string url_in(std::string_view text) {
  const std::vector<std::string> words = split(text, " \t\r\n\"'<>");
  const auto found = std::ranges::find_if(words, [](const std::string& word) { return contains(word, "://"); });
  if (found == words.end() && words.size() != 1) throw no_address();
  const std::string& url = found != words.end() ? *found : words.front();
  for (const std::string_view parameter : {"?uri=", "&uri="}) {
    const std::size_t at = url.find(parameter);
    if (at == std::string::npos) continue;
    const std::string value = url.substr(at + parameter.size());
    return percent_decoded(value.substr(0, value.find('&')));
  }
  return url;
}

std::string_view without_scheme(std::string_view url) {
  const std::size_t end = url.find("://");
  if (end == std::string_view::npos) return url;
  const std::string scheme = ascii_uppercase(url.substr(0, end));
  if (scheme == "HTTPS" || scheme == "WSS") {
    throw UserError("Heaplight does not reach a Dart VM over TLS.",
                    "Forward its port, as with `ssh -L`, and give the http:// URL.");
  }
  if (scheme != "HTTP" && scheme != "WS") throw no_address();
  return url.substr(end + 3);
}

bool is_port(std::string_view text) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), port);
  return error == std::errc() && end == text.end() && port != 0;
}

}  // namespace

std::string ServiceAddress::authority() const {
  return contains(host, ":") ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

ServiceAddress parse_address(std::string_view text) {
  const std::string url = url_in(text);
  std::string_view rest = without_scheme(url);
  rest = rest.substr(0, rest.find_first_of("?#"));
  const std::string_view authority = rest.substr(0, rest.find('/'));
  const std::size_t colon = authority.rfind(':');
  const bool is_plain = std::ranges::all_of(rest, [](unsigned char letter) { return std::isgraph(letter) != 0; });
  if (!is_plain || colon == 0 || colon == std::string_view::npos || !is_port(authority.substr(colon + 1))) {
    throw no_address();
  }
  std::string_view host = authority.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

  std::string path(rest.substr(authority.size()));
  while (path.ends_with('/')) path.pop_back();
  if (!path.ends_with("/ws")) path += "/ws";
  return {std::string(host), std::string(authority.substr(colon + 1)), path};
}

}  // namespace heaplight::runners::dart
