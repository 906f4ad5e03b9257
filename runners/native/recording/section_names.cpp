#include "runners/native/recording/section_names.h"

#include <ranges>

#include "runners/native/recording/code_roles.h"
#include "runners/native/source/lexer.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::native {

bool SectionNames::are_made_at(const CodeAddress& call) {
  if (call.binary == nullptr) return false;
  for (const SourceFrame& frame : std::views::reverse(call.binary->frames_at(call.address))) {
    if (role_of(*frame.function, *call.binary) != agent::shared::Role::user) continue;
    const SourcePosition& position = frame.position;
    const auto [entry, is_new] = sections_.try_emplace(position.file);
    if (is_new) {
      for (const Token& token : tokenize(read_text(position.file).value_or(""))) {
        const bool is_section = token.text == "SECTION" || token.text == "CATCH_SECTION";
        if (is_section && token.kind == Token::Kind::word) entry->second.emplace(token.line, token.column);
      }
    }
    return entry->second.contains({position.line, position.column});
  }
  return false;
}

}  // namespace heaplight::runners::native
