#include "runners/native/cmake/first_error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <span>

#include "runners/native/cmake/paths.h"
#include "runners/words.h"

namespace heaplight::runners::native::cmake {
namespace {

using Lines = std::span<const std::string>;

constexpr std::size_t longest_message = 700;

/// Projects often force colours on.
std::string without_escape_sequences(std::string_view text) {
  std::string plain;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '\x1b') {
      plain += text[index];
      continue;
    }
    while (index < text.size() && std::isalpha(static_cast<unsigned char>(text[index])) == 0) ++index;
  }
  return plain;
}

bool is_error(std::string_view line) {
  // An indented line quotes the source, and collect2 only says that the linker failed.
  if (line.starts_with(' ') || line.starts_with("collect2:") || contains(line, ": warning: ") ||
      contains(line, ": note: ")) {
    return false;
  }
  return contains(line, ": error: ") || contains(line, ": fatal error: ") ||
         contains(line, "undefined reference to ") || contains(line, "multiple definition of ") ||
         contains(line, ": cannot find ") || line.starts_with("CMake Error");
}

std::string with_absolute_path(const std::string& line, const fs::path& folder) {
  const std::string path = line.substr(0, line.find(':'));
  return is_file(folder / path) ? tidy(folder / path).string() + line.substr(path.size()) : line;
}

std::string one_line(Lines lines) {
  const std::string text = fmt::format("{}", fmt::join(lines, " "));
  return fmt::format("{}", fmt::join(split(text, " \t"), " "));
}

/// CMake's message follows its heading, indented.
std::string cmake_error(Lines lines) {
  std::size_t count = 1;
  while (count < lines.size() && lines[count].starts_with(' ')) ++count;
  return one_line(lines.first(count));
}

std::string compiler_error(Lines before, const std::string& line, const fs::path& folder) {
  std::string error = with_absolute_path(line, folder);
  // GCC reports an error in a template where the template is, which is seldom where the mistake is.
  for (auto earlier = before.rbegin(); earlier != before.rend() && !contains(*earlier, ": warning: "); ++earlier) {
    if (!earlier->ends_with("required from here")) continue;
    const std::string place = with_absolute_path(earlier->substr(0, earlier->rfind(':')), folder);
    return fmt::format("{}: in a template used here: {}", place, error);
  }
  return error;
}

std::string find_error(Lines lines, const fs::path& folder) {
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (!is_error(lines[index])) continue;
    if (lines[index].starts_with("CMake Error")) return cmake_error(lines.subspan(index));
    return compiler_error(lines.first(index), lines[index], folder);
  }
  return one_line(lines.last(std::min<std::size_t>(3, lines.size())));
}

}  // namespace

std::string first_error(std::string_view output, const fs::path& folder) {
  const std::string error = find_error(split(without_escape_sequences(output), "\r\n"), folder);
  return error.size() <= longest_message ? error : error.substr(0, error.rfind(' ', longest_message)) + " …";
}

}  // namespace heaplight::runners::native::cmake
