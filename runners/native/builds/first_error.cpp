#include "runners/native/builds/first_error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <ranges>
#include <set>
#include <span>

#include "runners/storage/paths.h"
#include "runners/text/words.h"

namespace heaplight::runners::native {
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

/// These follow or announce a compiler's error too, so they count only when there is none.
bool is_build_system_error(std::string_view line) {
  return line.starts_with("ERROR: ") || contains(line, ": ERROR: ") ||
         (contains(line, ": *** ") && !contains(line, ": *** [") && !contains(line, "Waiting for unfinished"));
}

/// Where a tool may have been when it printed a relative path.
class Whereabouts {
 public:
  explicit Whereabouts(const fs::path& folder) : folders_{folder} {}

  /// Follows the "Entering directory" and "Leaving directory" of Make and Ninja.
  void hear(const std::string& line) {
    for (const std::string_view verb : {": Entering directory ", ": Leaving directory "}) {
      const std::size_t at = line.find(verb);
      if (at == std::string::npos || line.size() < at + verb.size() + 2) continue;
      std::string name = line.substr(at + verb.size() + 1);
      name.pop_back();
      const fs::path folder = folders_.front() / name;
      folders_.erase(std::remove(folders_.begin() + 1, folders_.end(), folder), folders_.end());
      if (contains(verb, "Entering")) folders_.push_back(folder);
    }
  }

  /// Empty if there is no such file.
  [[nodiscard]] fs::path find(const std::string& path) const {
    for (const fs::path& folder : std::views::reverse(folders_)) {
      const fs::path file = folder / path;
      if (is_file(file)) return is_same(file, tidy(file)) ? tidy(file) : real(file);
    }
    return {};
  }

  [[nodiscard]] std::string with_absolute_path(const std::string& line) const {
    const std::string path = line.substr(0, line.find(':'));
    const fs::path file = find(path);
    return file.empty() ? line : file.string() + line.substr(path.size());
  }

 private:
  std::vector<fs::path> folders_;
};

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

std::string compiler_error(Lines before, const std::string& line, const Whereabouts& whereabouts) {
  std::string error = whereabouts.with_absolute_path(line);
  // GCC reports an error in a template where the template is, which is seldom where the mistake is.
  for (auto earlier = before.rbegin(); earlier != before.rend() && !contains(*earlier, ": warning: "); ++earlier) {
    if (!earlier->ends_with("required from here")) continue;
    const std::string place = whereabouts.with_absolute_path(earlier->substr(0, earlier->rfind(':')));
    return fmt::format("{}: in a template used here: {}", place, error);
  }
  return error;
}

std::string find_error(Lines lines, const fs::path& folder) {
  Whereabouts whereabouts(folder);
  std::string from_build_system;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string& line = lines[index];
    whereabouts.hear(line);
    if (from_build_system.empty() && is_build_system_error(line))
      from_build_system = whereabouts.with_absolute_path(line);
    if (!is_error(line)) continue;
    if (line.starts_with("CMake Error")) return cmake_error(lines.subspan(index));
    return compiler_error(lines.first(index), line, whereabouts);
  }
  return from_build_system.empty() ? one_line(lines.last(std::min<std::size_t>(3, lines.size()))) : from_build_system;
}

}  // namespace

std::string first_error(std::string_view output, const fs::path& folder) {
  const std::string error = find_error(split(without_escape_sequences(output), "\r\n"), folder);
  return error.size() <= longest_message ? error : error.substr(0, error.rfind(' ', longest_message)) + " …";
}

std::vector<fs::path> files_named_in(std::string_view output, const fs::path& folder) {
  Whereabouts whereabouts(folder);
  std::set<fs::path> files;
  for (const std::string& line : split(without_escape_sequences(output), "\r\n")) {
    whereabouts.hear(line);
    const std::size_t colon = line.find(':');
    if (colon == std::string::npos || std::isdigit(static_cast<unsigned char>(line[colon + 1])) == 0) continue;
    std::string path = line.substr(0, colon);
    path.erase(0, path.find_first_not_of(' '));
    for (const std::string_view opening : {"In file included from ", "from ", "CMake Error at "}) {
      if (path.starts_with(opening)) path.erase(0, opening.size());
    }
    files.insert(whereabouts.find(path));
  }
  files.erase(fs::path());
  return {files.begin(), files.end()};
}

}  // namespace heaplight::runners::native
