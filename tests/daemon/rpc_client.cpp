#include "tests/daemon/rpc_client.h"

#include <fmt/format.h>

#include <algorithm>

namespace heaplight::test {
namespace {

using messages::with_framing;

bool fits(const Json& actual, const Json& pattern) {
  if (pattern.is_string() && pattern.get<std::string>().starts_with('~')) {
    return actual.is_string() &&
           actual.get<std::string>().find(pattern.get<std::string>().substr(1)) != std::string::npos;
  }
  if (pattern.is_array())
    return actual.is_array() && actual.size() >= pattern.size() && (!pattern.empty() || actual.empty()) &&
           std::equal(pattern.begin(), pattern.end(), actual.begin(),
                      [](const Json& part, const Json& item) { return fits(item, part); });
  if (!pattern.is_object()) return actual == pattern;
  for (const auto& [key, part] : pattern.items()) {
    if (!actual.contains(key) || !fits(actual[key], part)) return false;
  }
  return true;
}

}  // namespace

RpcClient::RpcClient() {
  write_project(folder);
  start();
}

void RpcClient::start(const std::string& preparation) {
  daemon = std::make_unique<Session>(folder, preparation + "\nexec heaplight serve --stdio");
  unframer_ = {};
  inbox.clear();
}

Json RpcClient::command(const std::string& name, const std::string& argument, const std::string& reply) {
  return check("workspace/executeCommand",
               fmt::format(R"({{"command": "heaplight.{}", "arguments": [{}]}})", name, argument), reply);
}

Json RpcClient::parse(std::string text) const {
  for (std::size_t at = 0; (at = text.find("$DIR")) != std::string::npos;) text.replace(at, 4, folder.path());
  return Json::parse(text);
}

void RpcClient::send(const std::string& text) const {
  Json message = parse(text);
  message["jsonrpc"] = "2.0";
  daemon->type(with_framing(message.dump()));
}

Json RpcClient::expect(const std::string& text) {
  const Json pattern = parse(text);
  do {
    const auto found = std::ranges::find_if(inbox, [&](const Json& message) { return fits(message, pattern); });
    if (found == inbox.end()) continue;
    Json message = std::move(*found);
    inbox.erase(found);
    return message;
  } while (receive());
  throw std::runtime_error(fmt::format("The daemon never sent {}, only {}", text, Json(inbox).dump(1)));
}

Json RpcClient::check(const std::string& method, const std::string& params, const std::string& reply) {
  const int id = --last_id_;
  send(fmt::format(R"({{"id": {}, "method": "{}", "params": {}}})", id, method, params));
  Json actual = expect(fmt::format(R"({{"id": {}}})", id));
  EXPECT_TRUE(fits(actual, parse(reply))) << actual.dump(1) << "\ndoes not fit " << reply;
  return actual;
}

void RpcClient::notify(const std::string& method, const std::string& params) const {
  send(fmt::format(R"({{"method": "{}", "params": {}}})", method, params));
}

void RpcClient::initialize(const std::string& params) {
  check("initialize", params, R"({"result": {"serverInfo": {"name": "heaplight"}}})");
}

void RpcClient::profile(const std::string& id, const std::string& argument) const {
  Json test = parse(argument);
  if (!test.contains("uri")) test["uri"] = "file://$DIR/app_test.cpp";
  send(fmt::format(R"({{"id": "{0}", "method": "workspace/executeCommand", "params":
                           {{"command": "heaplight.profileTest", "arguments": [{1}], "workDoneToken": "{0}"}}}})",
                   id, test.dump()));
}

int RpcClient::serve(const std::string& id, const std::string& run) {
  profile(id, R"({"name": "App.Serves"})");
  const std::string text = expect(R"({"params": {"text": "~serving as", "run": ")" + run + "\"}}")["params"]["text"];
  const std::string notice = R"({"params": {"state": "running", "run": ")" + run + "\"}}";
  for (std::int64_t bytes = 0; bytes < 64;) bytes = expect(notice)["params"]["totals"][0]["total"];
  return std::stoi(text.substr(text.find("serving as") + 10));
}

bool RpcClient::receive() {
  const std::string bytes = daemon->read();
  unframer_.feed(bytes);
  while (const auto item = unframer_.next()) {
    const Json& message = inbox.emplace_back(Json::parse(std::get<std::string>(*item)));
    const bool is_reply = !message.contains("method") && !message["id"].is_null();
    EXPECT_TRUE(!is_reply || answered_.insert(message["id"].dump()).second) << "A second reply: " << message;
  }
  return !bytes.empty();
}

int RpcClient::finish() {
  while (receive()) {
  }
  return daemon->wait();
}

}  // namespace heaplight::test
