#include "daemon/web/site.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <nlohmann/json.hpp>
#include <utility>

#include "daemon/web/panel_files.h"
#include "protocol/limits.h"
#include "protocol/nesting.h"
#include "protocol/text.h"

namespace heaplight::web {
namespace {

namespace requests = messages::requests;
using messages::Json;

constexpr std::string_view api_prefix = "/api/";
constexpr const char* json_type = "application/json";

/// Named one by one, so that a method added to the daemon is closed to browsers until someone decides otherwise.
/// The runs here are stored ones, so the last three only tell that they need the live program.
constexpr std::array read_only_methods{requests::runs.name,      requests::summary.name,     requests::flame.name,
                                       requests::tree.name,      requests::methods.name,     requests::callers.name,
                                       requests::callees.name,   requests::functions.name,   requests::lines.name,
                                       requests::types.name,     requests::sizes.name,       requests::timeline.name,
                                       requests::graph.name,     requests::peek.name,        requests::source.name,
                                       requests::disasm.name,    requests::collections.name, requests::classes.name,
                                       requests::instances.name, requests::instance.name,    requests::trace.name};

const std::map<std::string, std::string> protective_headers{
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    // The next server on this port may have another profile, or be another version.
    {"Cache-Control", "no-store"},
};

HttpResponse refusal(unsigned status, const std::string& text) {
  return {status, "text/plain; charset=utf-8", text + "\n"};
}

/// Any site that the user visits can send requests here: under its own origin, or under a name of its own that it
/// has pointed at loopback.
std::optional<HttpResponse> refuse_stranger(const HttpRequest& request) {
  if (!is_loopback_host(request.host)) {
    return refusal(403, "Heaplight answers only as localhost, 127.0.0.1 or [::1]. Use the address that it printed.");
  }
  if (request.origin && ascii_lowercase(*request.origin) != "http://" + ascii_lowercase(request.host)) {
    return refusal(403, "Heaplight answers only its own page.");
  }
  return std::nullopt;
}

/// Null unless it is an object, and flat enough for the message that it becomes a part of.
Json parse_params(const std::string& body) {
  if (measure_json(body).depth >= limits::json_depth) return {};
  Json params = Json::parse(body, nullptr, /*allow_exceptions=*/false);
  return params.is_object() ? std::move(params) : Json();
}

HttpResponse response_to(const Json& reply) {
  if (reply.is_null()) return refusal(503, "Heaplight is shutting down.");
  if (!reply.contains("result")) return refusal(422, reply["error"]["message"]);
  return {200, json_type, messages::serialize(reply["result"])};
}

HttpServer::OnAbandoned ask_daemon(EmbeddedDaemon& daemon, const HttpRequest& request,
                                   const HttpServer::Respond& respond) {
  const std::string method = "heaplight/" + request.path.substr(api_prefix.size());
  if (std::ranges::find(read_only_methods, method) == read_only_methods.end()) {
    respond(refusal(403, "A browser may only read the views of this profile. To do more, use an editor."));
  } else if (request.method != "POST") {
    HttpResponse response = refusal(405, "Use POST.");
    response.headers["Allow"] = "POST";
    respond(std::move(response));
  } else if (!ascii_lowercase(request.content_type).starts_with(json_type)) {
    // Another site's form cannot send this type, even from a browser that names no origin.
    respond(refusal(415, "Send the parameters as application/json."));
  } else if (const Json params = parse_params(request.body); params.is_null()) {
    respond(refusal(400, "Send the parameters as one JSON object; see docs/protocol.md."));
  } else {
    const auto id = daemon.send(method, params, [respond](const Json& reply) { respond(response_to(reply)); });
    return [&daemon, id] { daemon.cancel(id); };
  }
  return nullptr;
}

HttpResponse page_for(const Pages& pages, const HttpRequest& request) {
  const auto page = pages.find(request.path);
  if (page == pages.end()) return refusal(404, "There is no such page. The profile is at /ui/.");
  if (request.method == "GET" || request.method == "HEAD") return page->second;
  HttpResponse response = refusal(405, "Use GET.");
  response.headers["Allow"] = "GET, HEAD";
  return response;
}

/// By `server` an open page can tell that another has taken this one's port.
HttpResponse session_page(const EmbeddedDaemon& daemon) {
  const auto started = std::chrono::system_clock::now().time_since_epoch().count();
  Json session{
      {"server", fmt::format("{}-{}", getpid(), started)}, {"title", daemon.run().title}, {"metric", daemon.metric()}};
  messages::write_field(session, "baseline", daemon.baseline());
  return {200, json_type, messages::serialize(session)};
}

}  // namespace

Pages load_pages() {
  const HttpResponse to_panel{302, "text/plain; charset=utf-8", "The profile is at /ui/.\n", {{"Location", "/ui/"}}};
  return {
      {"/", to_panel},
      {"/ui", to_panel},
      {"/ui/", {200, "text/html; charset=utf-8", read_panel_file("index.html")}},
      {"/ui/main.js", {200, "text/javascript; charset=utf-8", read_panel_file("main.js")}},
      {"/ui/style.css", {200, "text/css; charset=utf-8", read_panel_file("style.css")}},
      {"/ui/icon.svg", {200, "image/svg+xml", read_panel_file("icon.svg")}},
  };
}

HttpServer::Handler site(Pages pages, EmbeddedDaemon& daemon) {
  pages["/ui/session.json"] = session_page(daemon);
  return [pages = std::move(pages), &daemon](const HttpRequest& request, const HttpServer::Respond& send) {
    const auto respond = [send](HttpResponse response) {
      response.headers.insert(protective_headers.begin(), protective_headers.end());
      send(std::move(response));
    };
    std::optional<HttpResponse> refused = refuse_stranger(request);
    if (!refused && request.path.starts_with(api_prefix)) return ask_daemon(daemon, request, respond);
    respond(refused ? std::move(*refused) : page_for(pages, request));
    return HttpServer::OnAbandoned();
  };
}

}  // namespace heaplight::web
