#include "runners/dart/service/vm_service.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "protocol/error.h"
#include "protocol/nesting.h"
#include "runners/dart/service/web_socket.h"
#include "runners/json/fields.h"

namespace heaplight::runners::dart {
namespace {

using namespace std::chrono_literals;
using ServiceClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds wait_slice = 5ms;
constexpr std::chrono::seconds greeting_patience = 10s;

/// The value of a \uXXXX at the start of `text`; 0 if there is none.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(&text[2], &text[2] + 4, unit, 16);
  return unit;
}

/// A Dart string may hold half of a surrogate pair, as when the VM cuts it short, and the parser would refuse that.
void replace_lone_surrogates(std::string& json) {
  const auto is_half = [&](std::size_t at, unsigned first) {
    return (escaped_unit(std::string_view(json).substr(at)) & 0xFC00) == first;
  };
  for (std::size_t at = 0; (at = json.find('\\', at)) != std::string::npos; at += 2) {
    if (is_half(at, 0xD800) && is_half(at + 6, 0xDC00)) {
      at += 6;
    } else if (is_half(at, 0xD800) || is_half(at, 0xDC00)) {
      json.replace(at, 6, "\\uFFFD");
    }
  }
}

UserError unreachable(const ServiceAddress& address, const WebSocket::Failure& failure) {
  constexpr unsigned forbidden = 403;
  constexpr const char* print_it = "Give the URL that `dart --enable-vm-service` or `flutter run` printed.";
  if (failure.status == forbidden) {
    return {fmt::format("The Dart VM at {} did not accept the code in the URL.", address.authority()),
            "Give the whole URL that it printed. The code after the port is new each time that it starts."};
  }
  if (failure.status != 0) {
    return {fmt::format("The server at {} is no Dart VM's service: it answered with HTTP status {}.",
                        address.authority(), failure.status),
            print_it};
  }
  return {fmt::format("No Dart VM answers at {}: {}.", address.authority(), failure.reason),
          fmt::format("Check that the program is still running. {}", print_it)};
}

/// With the Dart Development Service in front of it, a VM sends its clients there.
std::optional<ServiceAddress> redirection(const ServiceAddress& from, const WebSocket::Failure& failure) {
  if (failure.status / 100 != 3) return std::nullopt;
  try {
    ServiceAddress to = parse_address(failure.location);
    // The user chose the host, whatever the VM calls it.
    to.host = from.host;
    return to;
  } catch (const UserError&) {
    return std::nullopt;
  }
}

}  // namespace

struct VmService::State {
  OnWait on_wait;
  std::optional<WebSocket> socket;
  std::int64_t last_id = 0;
  std::map<std::int64_t, Json> replies;
  std::set<std::int64_t> unwanted;
  std::deque<Json> events;

  void open(const ServiceAddress& address, ServiceClock::time_point end) {
    socket.emplace(address);
    while (!socket->has_opened() && !socket->failure()) {
      if (ServiceClock::now() > end) throw unreachable(address, {"it did not reply in time"});
      socket->receive(wait_slice);
      if (on_wait) on_wait();
    }
  }

  void file(std::string text) {
    replace_lone_surrogates(text);
    Json message = Json::parse(json_unless_too_deep(text), nullptr, false);
    if (!message.is_object()) throw VmGone("The VM's service sent what is not JSON-RPC.");
    if (text_field(message, "method") != "streamNotify") {
      const std::int64_t id = integer_field(message, "id");
      if (id != 0 && unwanted.erase(id) == 0) replies[id] = std::move(message);
    } else if (field(field(message, "params"), "event").is_object()) {
      events.push_back(std::move(message["params"]["event"]));
    }
  }

  /// False if the time is up first.
  bool wait_until(const std::function<bool()>& is_ready, std::chrono::milliseconds time) {
    const ServiceClock::time_point end = ServiceClock::now() + time;
    while (!is_ready()) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - ServiceClock::now());
      if (std::optional<std::string> text = socket->receive(std::clamp(left, 0ms, wait_slice))) {
        file(std::move(*text));
        if (left > 0ms) continue;
      } else if (socket->failure()) {
        throw VmGone(fmt::format("The connection to the VM has ended: {}.", socket->failure()->reason));
      }
      if (left <= 0ms) return is_ready();
      if (on_wait) on_wait();
    }
    return true;
  }
};

VmService::VmService(std::string_view address, OnWait on_wait) : state_(std::make_unique<State>()) {
  state_->on_wait = std::move(on_wait);
  const ServiceAddress given = parse_address(address);
  const ServiceClock::time_point end = ServiceClock::now() + greeting_patience;
  state_->open(given, end);
  if (const auto& failure = state_->socket->failure()) {
    if (const auto other = redirection(given, *failure)) state_->open(*other, end);
  }
  if (const auto& failure = state_->socket->failure()) throw unreachable(given, *failure);

  std::optional<Json> version;
  try {
    version = take_result(send("getVersion", Json::object()), greeting_patience);
  } catch (const VmGone&) {
    version.reset();
  } catch (const ServiceError&) {
    version.reset();
  }
  if (!version || text_field(*version, "type") != "Version") {
    throw unreachable(given, {"what listens there does not speak the VM service protocol"});
  }
}

VmService::~VmService() = default;

Json VmService::call(std::string_view method, const Json& params) {
  const std::int64_t id = send(method, params);
  for (;;) {
    if (std::optional<Json> result = take_result(id, 1s)) return std::move(*result);
  }
}

std::int64_t VmService::send(std::string_view method, const Json& params) {
  const std::int64_t id = ++state_->last_id;
  const Json request{
      {"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", params.is_object() ? params : Json::object()}};
  state_->socket->send(request.dump(-1, ' ', false, Json::error_handler_t::replace));
  return id;
}

void VmService::tell(std::string_view method, const Json& params) { state_->unwanted.insert(send(method, params)); }

std::optional<Json> VmService::take_result(std::int64_t id, std::chrono::milliseconds time) {
  if (!state_->wait_until([&] { return state_->replies.contains(id); }, time)) return std::nullopt;
  Json reply = std::move(state_->replies.extract(id).mapped());
  if (!field(reply, "result").is_object()) {
    const Json& error = field(reply, "error");
    const std::string details = text_field(field(error, "data"), "details");
    const int code = number_field(error, "code");
    throw ServiceError(code != ServiceError::sentinel ? code : -1,
                       details.empty() ? text_field(error, "message") : details);
  }
  Json& result = reply["result"];
  if (text_field(result, "type") == "Sentinel") throw ServiceError(ServiceError::sentinel, text_field(result, "kind"));
  return std::move(result);
}

std::optional<Json> VmService::take_event(std::chrono::milliseconds time) {
  if (!state_->wait_until([&] { return !state_->events.empty(); }, time)) return std::nullopt;
  Json event = std::move(state_->events.front());
  state_->events.pop_front();
  return event;
}

}  // namespace heaplight::runners::dart
