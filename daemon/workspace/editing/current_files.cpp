#include "daemon/workspace/editing/current_files.h"

#include <algorithm>
#include <sstream>
#include <string_view>
#include <utility>

#include "protocol/error.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

std::uint32_t utf16_size(std::string_view utf8) {
  std::uint32_t size = 0;
  for (const char letter : utf8) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((byte & 0xC0) != 0x80) size += byte >= 0xF0 ? 2 : 1;
  }
  return size;
}

Version version_of(std::string_view text) {
  return std::make_shared<const profile::LineHashes>(profile::hash_lines(text));
}

}  // namespace

LineMoves::LineMoves(const Version& before, const Version& after) {
  if (before && after && *before != *after) matches_ = profile::match_lines(*before, *after);
}

std::uint32_t LineMoves::line_now(std::int64_t line) const {
  if (!matches_) return static_cast<std::uint32_t>(line);
  return line >= 1 && line <= std::ssize(*matches_) ? (*matches_)[line - 1].line : 0;
}

bool LineMoves::is_edited(std::int64_t line) const {
  return matches_ && (line_now(line) == 0 || (*matches_)[line - 1].is_edited);
}

LineSpan CurrentFile::span_of(std::int64_t line) const {
  if (lines.empty()) return {.line = 1};
  line = std::clamp<std::int64_t>(line, 1, std::ssize(lines));
  const std::string& code = lines[line - 1];
  const std::size_t indent = std::min(code.find_first_not_of(" \t"), code.size());
  return {static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(indent), utf16_size(code)};
}

const CurrentFile* CurrentFiles::find(const fs::path& real) {
  const auto [entry, is_new] = files_.try_emplace(real);
  std::optional<CurrentFile>& file = entry->second;
  if (is_new) {
    const auto open = open_files_.find(real);
    if (const auto text = open != open_files_.end() ? open->second->text : saved_text(real)) {
      file = {.text = *text, .version = version_of(*text)};
      std::istringstream lines(*text);
      for (std::string line; std::getline(lines, line);) file->lines.push_back(line);
    }
  }
  return file ? &*file : nullptr;
}

Version CurrentFiles::saved_version(const fs::path& real) {
  const std::optional<std::string> text = saved_text(real);
  return text ? version_of(*text) : nullptr;
}

std::optional<std::string> CurrentFiles::saved_text(const fs::path& real) {
  try {
    return on_disk_.content(real);
  } catch (const UserError&) {
    return std::nullopt;
  }
}

}  // namespace heaplight::workspace
