// The part of the Language Server Protocol that the daemon uses, with only the fields that it needs.
#pragma once

#include <cstdint>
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
  bool has_panel = false;
};

struct InitializeResult {
  std::string version;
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

/// "Run with Memory Profiler" above a test.
struct CodeLens {
  std::int64_t line = 0;  ///< From 0.
  messages::ProfileTestParams argument;
};

struct ExecuteCommandParams {
  messages::ProfileTestParams argument;
  std::optional<Token> work_done_token;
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
inline constexpr Request<NoParams, void> shutdown{"shutdown"};
inline constexpr Notification<NoParams> exit{"exit"};
inline constexpr Notification<FolderChange> did_change_folders{"workspace/didChangeWorkspaceFolders"};
inline constexpr Notification<DocumentText> did_open{"textDocument/didOpen"};
inline constexpr Notification<DocumentText> did_change{"textDocument/didChange"};
inline constexpr Notification<Document> did_close{"textDocument/didClose"};
inline constexpr Request<Document, std::vector<CodeLens>> code_lens{"textDocument/codeLens"};
inline constexpr Request<ExecuteCommandParams, messages::RunInfo> execute_command{"workspace/executeCommand"};
inline constexpr Notification<TokenParams> cancel_progress{"window/workDoneProgress/cancel"};

inline constexpr Request<TokenParams, NoParams> create_progress{"window/workDoneProgress/create"};
inline constexpr Notification<Progress> progress{"$/progress"};
inline constexpr Notification<Message> log_message{"window/logMessage"};
inline constexpr Notification<Message> show_message{"window/showMessage"};
inline constexpr Request<Message, ChosenAction> show_message_request{"window/showMessageRequest"};

void decode(const JsonReader& json, Token& value);
void decode(const JsonReader& json, InitializeParams& value);
void decode(const JsonReader& json, FolderChange& value);
void decode(const JsonReader& json, Document& value);
void decode(const JsonReader& json, DocumentText& value);
void decode(const JsonReader& json, ExecuteCommandParams& value);
void decode(const JsonReader& json, ChosenAction& value);
void decode(const JsonReader& json, TokenParams& value);

void encode(const InitializeResult& value, Json& json);
void encode(const CodeLens& value, Json& json);
void encode(const Message& value, Json& json);
void encode(const TokenParams& value, Json& json);
void encode(const Progress& value, Json& json);

}  // namespace heaplight::rpc::lsp
