#include "daemon/web/loopback.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <charconv>
#include <optional>
#include <utility>

#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::web {
namespace {

std::pair<std::string_view, std::string_view> split_host_and_port(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || text.ends_with(']')) return {text, ""};
  return {text.substr(0, colon), text.substr(colon + 1)};
}

/// No digits mean 0.
std::optional<std::uint16_t> parse_port(std::string_view digits) {
  std::uint16_t port = 0;
  if (digits.empty()) return port;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  return error == std::errc() && end == digits.end() ? std::optional(port) : std::nullopt;
}

/// Nothing is looked up: a name that resolves to loopback now may resolve elsewhere in a moment.
std::optional<std::string> loopback_ip(std::string_view host) {
  const std::string name = ascii_lowercase(host);
  if (name == "localhost") return LoopbackAddress().ip;
  if (name == "[::1]") return "::1";
  in_addr address{};
  const bool is_ip = inet_pton(AF_INET, name.c_str(), &address) == 1;
  return is_ip && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET ? std::optional(name) : std::nullopt;
}

}  // namespace

std::string LoopbackAddress::authority() const {
  return ip.find(':') == std::string::npos ? fmt::format("{}:{}", ip, port) : fmt::format("[{}]:{}", ip, port);
}

LoopbackAddress parse_loopback_address(std::string_view text) {
  if (const auto bare_port = parse_port(text)) return {.port = *bare_port};
  const auto [host, digits] = split_host_and_port(text);
  const std::optional<std::uint16_t> port = parse_port(digits);
  const std::optional<std::string> ip = loopback_ip(host.empty() ? "localhost" : host);
  if (!port || (!ip && host == text)) {
    throw UserError(fmt::format("`{}` is not an address with a port from 0 to 65535.", text),
                    "Write it like --http :9000 or --http localhost:9000.");
  }
  if (!ip) {
    throw UserError(fmt::format("Heaplight serves on loopback only, not on {}: the page shows source code and asks "
                                "for no password.",
                                host),
                    fmt::format("Use --http :{0}. From another machine, reach it with `ssh -L {0}:127.0.0.1:{0} "
                                "THIS_MACHINE`, or send a file from `heaplight export --format html`.",
                                *port == 0 ? 9000 : *port));
  }
  return {*ip, *port};
}

bool is_loopback_host(std::string_view header) {
  const auto [host, digits] = split_host_and_port(header);
  return parse_port(digits) && loopback_ip(host);
}

}  // namespace heaplight::web
