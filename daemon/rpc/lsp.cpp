#include "daemon/rpc/lsp.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "protocol/generated/messages_json.h"
#include "runners/text/words.h"

namespace heaplight::rpc::lsp {
namespace {

using messages::decoded;
using messages::read_field;

/// Lenient, because Lua clients cannot tell an empty object from an empty array.
Json value_at(const Json& json, const char* pointer) {
  const Json::json_pointer path(pointer);
  return json.contains(path) ? json[path] : Json();
}

bool is_true_at(const Json& json, const char* pointer) { return value_at(json, pointer) == true; }

Json position(std::int64_t line, std::int64_t character) { return {{"line", line}, {"character", character}}; }

Json range_of(const Range& range) {
  return {{"start", position(range.line, range.start)}, {"end", position(range.line, range.end)}};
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
  value.accepts_save_registration =
      is_true_at(json.value(), "/capabilities/textDocument/synchronization/dynamicRegistration");
  value.tells_settings = is_true_at(json.value(), "/capabilities/workspace/configuration");
  value.refreshes_lenses = is_true_at(json.value(), "/capabilities/workspace/codeLens/refreshSupport");
  value.refreshes_hints = is_true_at(json.value(), "/capabilities/workspace/inlayHint/refreshSupport");
  const Json formats = value_at(json.value(), "/capabilities/textDocument/hover/contentFormat");
  value.shows_markdown = std::find(formats.begin(), formats.end(), "markdown") != formats.end();
  value.is_trusted = value_at(json.value(), "/initializationOptions/is_trusted") != false;
  value.shows_source = value_at(json.value(), "/initializationOptions/shows_source") != false;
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

void decode(const JsonReader& json, DocumentLine& value) {
  value.uri = decoded<Document>(json).uri;
  read_field(json.field("position"), "line", value.line);
}

void decode(const JsonReader& json, DocumentLines& value) {
  value.uri = decoded<Document>(json).uri;
  if (json.field("range").is_absent()) return;
  read_field(json.field("range").field("start"), "line", value.first);
  read_field(json.field("range").field("end"), "line", value.last);
}

void decode(const JsonReader& json, CommandCall& value) {
  value.params = &json;
  read_field(json, "workDoneToken", value.work_done_token);
}

void decode(const JsonReader& json, ChosenAction& value) {
  if (!json.is_absent()) read_field(json, "title", value.title);
}

void decode(const JsonReader& json, SettingValues& value) {
  if (json.is_absent() || !json.value().is_array()) return;
  for (const Json& setting : json.value()) {
    std::vector<std::string>& words = value.words.emplace_back();
    if (setting.is_string()) words = runners::split(setting.get<std::string>(), " \t\r\n");
    if (!setting.is_array()) continue;
    for (const Json& word : setting) {
      if (word.is_string()) words.push_back(word.get<std::string>());
    }
  }
}

void decode(const JsonReader& json, TokenParams& value) { read_field(json, "token", value.token); }

void encode(const InitializeResult& value, Json& json) {
  constexpr int full_text = 1;
  json["serverInfo"] = {{"name", "heaplight"}, {"version", value.version}};
  Json& capabilities = json["capabilities"];
  capabilities["textDocumentSync"] = {{"openClose", true}, {"change", full_text}, {"save", {{"includeText", false}}}};
  capabilities["hoverProvider"] = capabilities["inlayHintProvider"] = capabilities["codeActionProvider"] = true;
  capabilities["codeLensProvider"] = {{"resolveProvider", false}};
  capabilities["executeCommandProvider"]["commands"] = value.commands;
  capabilities["executeCommandProvider"]["workDoneProgress"] = true;
  capabilities["workspace"]["workspaceFolders"] = {{"supported", true}, {"changeNotifications", true}};
}

void encode(const AllSaves& /*value*/, Json& json) {
  Json& registration = json["registrations"].emplace_back();
  registration = {{"id", "saves"}, {"method", did_save.name}};
  registration["registerOptions"]["documentSelector"].emplace_back()["scheme"] = "file";
}

void encode(const Command& value, Json& json) {
  json = {{"title", value.title}, {"command", value.name}, {"arguments", Json::array()}};
  if (!value.argument.empty()) json["arguments"].push_back(Json::parse(value.argument));
}

void encode(const CodeLens& value, Json& json) {
  json["range"] = range_of({.line = value.line});
  encode(value.command, json["command"]);
}

void encode(const InlayHint& value, Json& json) {
  json = {{"position", position(value.range.line, value.range.end)}, {"label", value.label}, {"paddingLeft", true}};
}

void encode(const Hover& value, Json& json) {
  json["contents"] = {{"kind", value.is_markdown ? "markdown" : "plaintext"}, {"value", value.text}};
  json["range"] = range_of(value.range);
}

void encode(const Diagnostics& value, Json& json) {
  json = {{"uri", value.uri}, {"diagnostics", Json::array()}};
  for (const Diagnostic& diagnostic : value.diagnostics) {
    Json& item = json["diagnostics"].emplace_back();
    item = {{"range", range_of(diagnostic.range)},
            {"severity", diagnostic.is_error ? 1 : 2},
            {"source", "heaplight"},
            {"code", diagnostic.code},
            {"message", diagnostic.message}};
    for (const auto& [uri, range, message] : diagnostic.related) {
      item["relatedInformation"].push_back(
          {{"location", {{"uri", uri}, {"range", range_of(range)}}}, {"message", message}});
    }
  }
}

void encode(const Message& value, Json& json) {
  json = {{"type", static_cast<int>(value.type)}, {"message", value.text}};
  for (const std::string& action : value.actions) json["actions"].emplace_back()["title"] = action;
}

void encode(const SettingsParams& value, Json& json) {
  for (const std::string& name : value.names) json["items"].push_back({{"scopeUri", value.uri}, {"section", name}});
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
