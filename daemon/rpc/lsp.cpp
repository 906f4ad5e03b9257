#include "daemon/rpc/lsp.h"

#include <array>
#include <nlohmann/json.hpp>

#include "protocol/generated/messages_json.h"

namespace heaplight::rpc::lsp {
namespace {

using messages::decoded;
using messages::read_field;

/// Lenient, because Lua clients cannot tell an empty object from an empty array.
bool is_true_at(const Json& json, const char* pointer) {
  const Json::json_pointer path(pointer);
  return json.contains(path) && json[path] == true;
}

void read_folder_uris(const JsonReader& folders, std::vector<std::string>& uris) {
  for (std::size_t i = 0; !folders.is_absent() && i < folders.size(); ++i) {
    read_field(folders.element(i), "uri", uris.emplace_back());
  }
}

}  // namespace

void decode(const JsonReader& json, Token& value) {
  if (!json.value().is_number() && !json.value().is_string()) json.fail("a number or a string");
  value.json = messages::serialize(json.value());
}

void decode(const JsonReader& json, InitializeParams& value) {
  if (json.is_absent()) return;
  read_folder_uris(json.field("workspaceFolders"), value.folder_uris);
  if (const auto root = decoded<std::optional<std::string>>(json.field("rootUri"))) value.folder_uris.push_back(*root);
  value.accepts_progress_tokens = is_true_at(json.value(), "/capabilities/window/workDoneProgress");
  value.has_panel = is_true_at(json.value(), "/initializationOptions/panel");
}

void decode(const JsonReader& json, FolderChange& value) {
  read_folder_uris(json.field("event").field("added"), value.added_uris);
}

void decode(const JsonReader& json, Document& value) { read_field(json.field("textDocument"), "uri", value.uri); }

void decode(const JsonReader& json, DocumentText& value) {
  value.uri = decoded<Document>(json).uri;
  const JsonReader changes = json.field("contentChanges");
  if (changes.is_absent()) {
    read_field(json.field("textDocument"), "text", value.text.emplace());
  } else if (changes.size() > 0) {
    const JsonReader last = changes.element(changes.size() - 1);
    if (!last.field("range").is_absent()) last.field("range").fail("the whole text and no range");
    read_field(last, "text", value.text.emplace());
  }
}

void decode(const JsonReader& json, ExecuteCommandParams& value) {
  static_cast<void>(json.field("command").one_of(std::array{messages::commands::profile_test.name}));
  decode(json.field("arguments").element(0), value.argument);
  read_field(json, "workDoneToken", value.work_done_token);
}

void decode(const JsonReader& json, ChosenAction& value) {
  if (!json.is_absent()) read_field(json, "title", value.title);
}

void decode(const JsonReader& json, TokenParams& value) { read_field(json, "token", value.token); }

void encode(const InitializeResult& value, Json& json) {
  constexpr int full_text = 1;
  json["serverInfo"] = {{"name", "heaplight"}, {"version", value.version}};
  Json& capabilities = json["capabilities"];
  capabilities["textDocumentSync"] = {{"openClose", true}, {"change", full_text}};
  capabilities["codeLensProvider"] = {{"resolveProvider", false}};
  capabilities["executeCommandProvider"]["commands"] = Json::array({messages::commands::profile_test.name});
  capabilities["executeCommandProvider"]["workDoneProgress"] = true;
  capabilities["workspace"]["workspaceFolders"] = {{"supported", true}, {"changeNotifications", true}};
}

void encode(const CodeLens& value, Json& json) {
  json["range"]["start"] = json["range"]["end"] = {{"line", value.line}, {"character", 0}};
  json["command"] = {{"title", "Run with Memory Profiler"}, {"command", messages::commands::profile_test.name}};
  encode(value.argument, json["command"]["arguments"].emplace_back());
}

void encode(const Message& value, Json& json) {
  json = {{"type", static_cast<int>(value.type)}, {"message", value.text}};
  for (const std::string& action : value.actions) json["actions"].emplace_back()["title"] = action;
}

void encode(const TokenParams& value, Json& json) { json["token"] = Json::parse(value.token.json); }

void encode(const Progress& value, Json& json) {
  constexpr std::array kinds{"begin", "report", "end"};
  encode(TokenParams{value.token}, json);
  Json& step = json["value"];
  step["kind"] = kinds[static_cast<std::size_t>(value.kind)];
  if (!value.message.empty()) step["message"] = value.message;
  if (value.kind == Progress::Kind::begin) step["title"] = value.title;
  if (value.kind != Progress::Kind::end) step["cancellable"] = true;
}

}  // namespace heaplight::rpc::lsp
