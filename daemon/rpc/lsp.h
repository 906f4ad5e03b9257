// The part of the Language Server Protocol that the daemon uses, with only the fields that it needs.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "protocol/generated/messages.h"
#include "protocol/json_binding.h"

namespace heaplight::rpc::lsp {

using messages::Json;
using messages::JsonReader;
using messages::NoParams;
using messages::Notification;
using messages::Request;

/// A progress token, which is a number or a string, as JSON text.
struct Token {
  std::string json;
};

struct InitializeParams {
  std::vector<std::string> folder_uris;
  bool accepts_progress_tokens = false;
  bool accepts_save_registration = false;
  bool tells_settings = false;
  bool refreshes_lenses = false;
  bool refreshes_hints = false;
  bool shows_markdown = false;
  bool has_panel = false;
  bool is_trusted = true;
  bool shows_source = true;
};

struct InitializeResult {
  std::string version;
  std::vector<std::string_view> commands;
};

struct FolderChange {
  std::vector<std::string> added_uris;
};

struct Document {
  std::string uri;
};

struct DocumentText {
  std::string uri;
  std::optional<std::string> text;  ///< Absent when a change holds none.
};

/// Lines and columns are from 0, here and below.
struct DocumentLine {
  std::string uri;
  std::int64_t line = 0;
};

struct DocumentLines {
  std::string uri;
  std::int64_t first = 0;
  std::int64_t last = std::numeric_limits<std::int64_t>::max();
};

/// Asks for the saves of all files, and not only of those whose text the client sends.
struct AllSaves {};

struct Command {
  std::string title;
  std::string_view name;
  std::string argument;  ///< JSON text; empty for none.
};

/// The argument's type depends on the command, so it is decoded later, but before the handler returns.
struct CommandCall {
  const JsonReader* params = nullptr;
  std::optional<Token> work_done_token;
};

struct CodeLens {
  std::int64_t line = 0;
  Command command;
};

/// Within one line.
struct Range {
  std::int64_t line = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
};

/// At the end of its range.
struct InlayHint {
  Range range;
  std::string label;
};

struct Hover {
  Range range;
  std::string text;
  bool is_markdown = false;
};

struct Diagnostic {
  struct Related {
    std::string uri;
    Range range;
    std::string message;
  };

  Range range;
  bool is_error = false;  ///< Or else a warning.
  std::string_view code;
  std::string message;
  std::vector<Related> related;
};

struct Diagnostics {
  std::string uri;
  std::vector<Diagnostic> diagnostics;
};

enum class MessageType : std::uint8_t { error = 1, warning, info, log };

struct Message {
  MessageType type = MessageType::info;
  std::string text;
  std::vector<std::string> actions;
};

struct ChosenAction {
  std::optional<std::string> title;  ///< Absent when the user dismissed the question.
};

struct SettingsParams {
  std::string uri;  ///< What they are to hold for.
  std::vector<std::string> names;
};

struct SettingValues {
  /// For each name: the words of a string, or the strings of an array. Any other value has none.
  std::vector<std::vector<std::string>> words;
};

struct TokenParams {
  Token token;
};

struct Progress {
  enum class Kind : std::uint8_t { begin, report, end };

  Token token;
  Kind kind = Kind::report;
  std::string title;  ///< Only to begin.
  std::string message;
};

inline constexpr Request<InitializeParams, InitializeResult> initialize{"initialize"};
inline constexpr Notification<NoParams> initialized{"initialized"};
inline constexpr Request<NoParams, void> shutdown{"shutdown"};
inline constexpr Notification<NoParams> exit{"exit"};
inline constexpr Notification<FolderChange> did_change_folders{"workspace/didChangeWorkspaceFolders"};
inline constexpr Notification<DocumentText> did_open{"textDocument/didOpen"};
inline constexpr Notification<DocumentText> did_change{"textDocument/didChange"};
inline constexpr Notification<Document> did_close{"textDocument/didClose"};
inline constexpr Request<Document, std::vector<CodeLens>> code_lens{"textDocument/codeLens"};
inline constexpr Notification<Document> did_save{"textDocument/didSave"};
inline constexpr Notification<NoParams> did_change_on_disk{"workspace/didChangeWatchedFiles"};
inline constexpr Request<Document, std::vector<Command>> code_action{"textDocument/codeAction"};
inline constexpr Request<DocumentLines, std::vector<InlayHint>> inlay_hint{"textDocument/inlayHint"};
inline constexpr Request<DocumentLine, Hover> hover{"textDocument/hover"};
inline constexpr Request<CommandCall, void> execute_command{"workspace/executeCommand"};
inline constexpr Notification<TokenParams> cancel_progress{"window/workDoneProgress/cancel"};

inline constexpr Request<TokenParams, NoParams> create_progress{"window/workDoneProgress/create"};
inline constexpr Request<AllSaves, NoParams> register_capability{"client/registerCapability"};
inline constexpr Request<SettingsParams, SettingValues> configuration{"workspace/configuration"};
inline constexpr Request<NoParams, void> refresh_lenses{"workspace/codeLens/refresh"};
inline constexpr Request<NoParams, void> refresh_hints{"workspace/inlayHint/refresh"};
inline constexpr Notification<Diagnostics> publish_diagnostics{"textDocument/publishDiagnostics"};
inline constexpr Notification<Progress> progress{"$/progress"};
inline constexpr Notification<Message> log_message{"window/logMessage"};
inline constexpr Notification<Message> show_message{"window/showMessage"};
inline constexpr Request<Message, ChosenAction> show_message_request{"window/showMessageRequest"};

void decode(const JsonReader& json, Token& value);
void decode(const JsonReader& json, InitializeParams& value);
void decode(const JsonReader& json, FolderChange& value);
void decode(const JsonReader& json, Document& value);
void decode(const JsonReader& json, DocumentText& value);
void decode(const JsonReader& json, DocumentLine& value);
void decode(const JsonReader& json, DocumentLines& value);
void decode(const JsonReader& json, CommandCall& value);
void decode(const JsonReader& json, ChosenAction& value);
void decode(const JsonReader& json, SettingValues& value);
void decode(const JsonReader& json, TokenParams& value);

void encode(const InitializeResult& value, Json& json);
void encode(const AllSaves& value, Json& json);
void encode(const Command& value, Json& json);
void encode(const CodeLens& value, Json& json);
void encode(const InlayHint& value, Json& json);
void encode(const Hover& value, Json& json);
void encode(const Diagnostics& value, Json& json);
void encode(const Message& value, Json& json);
void encode(const SettingsParams& value, Json& json);
void encode(const TokenParams& value, Json& json);
void encode(const Progress& value, Json& json);

}  // namespace heaplight::rpc::lsp
