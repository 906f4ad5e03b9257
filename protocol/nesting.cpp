#include "protocol/nesting.h"

#include <algorithm>

#include "protocol/limits.h"

namespace heaplight {
namespace {

/// The position after the next `closer`, or the end of the text.
std::size_t after(std::string_view closer, std::string_view text, std::size_t from) {
  const std::size_t at = text.find(closer, from);
  return at == std::string_view::npos ? text.size() : at + closer.size();
}

std::size_t after_json_string(std::string_view text, std::size_t at) {
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

/// A document type may hold `>` within square brackets.
std::size_t after_declaration(std::string_view text, std::size_t at) {
  const bool is_document_type = text.substr(at).starts_with("!DOCTYPE");
  for (int brackets = 0; at < text.size() && (text[at] != '>' || brackets > 0); ++at) {
    if (text[at] == '[' && is_document_type) ++brackets;
    if (text[at] == ']' && brackets > 0) --brackets;
  }
  return at;
}

/// An attribute's value may hold `>`.
std::size_t after_tag(std::string_view text, std::size_t at) {
  at = std::min(text.find_first_of(" \t\r\n>", at), text.size());
  for (bool is_after_equals = false; at < text.size() && text[at] != '>';) {
    const char letter = text[at++];
    if (is_after_equals && (letter == '"' || letter == '\'')) at = after(text.substr(at - 1, 1), text, at);
    if (letter != ' ' && letter != '\t' && letter != '\r' && letter != '\n') is_after_equals = letter == '=';
  }
  return std::min(at + 1, text.size());
}

}  // namespace

TreeSize measure_json(std::string_view text) {
  TreeSize size{.values = 1};
  int depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at++];
    if (letter == '"') {
      at = after_json_string(text, at);
    } else if (letter == '[' || letter == '{') {
      size.depth = std::max(size.depth, ++depth);
      ++size.values;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if (letter == ',') {
      ++size.values;
    } else if (letter == '/') {
      at = text.substr(at).starts_with('*') ? after("*/", text, at + 1) : text.find_first_of("\r\n", at);
    }
  }
  return size;
}

std::string_view json_unless_too_deep(std::string_view text) {
  return measure_json(text).depth > limits::document_depth ? "" : text;
}

bool is_xml_too_deep(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; depth <= limits::document_depth && (at = text.find('<', at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(++at);
    if (rest.starts_with("!--")) {
      at = after("-->", text, at + 3);
    } else if (rest.starts_with("![CDATA[")) {
      at = after("]]>", text, at);
    } else if (rest.starts_with('?')) {
      at = after("?>", text, at + 1);
    } else if (rest.starts_with('/')) {
      at = after(">", text, at);
      depth = std::max(depth - 1, 0);
    } else if (rest.starts_with('!')) {
      at = after_declaration(text, at);
    } else {
      at = after_tag(text, at);
      if (!text.substr(0, at).ends_with("/>")) ++depth;
    }
  }
  return depth > limits::document_depth;
}

}  // namespace heaplight
