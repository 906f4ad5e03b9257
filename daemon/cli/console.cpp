#include "daemon/cli/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <utility>

#include "protocol/file.h"
#include "protocol/text.h"

namespace heaplight::cli {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Console::Console(int descriptor)
    : descriptor_(descriptor),
      is_interactive_(isatty(descriptor) != 0 && environment("TERM") != "dumb"),
      has_colour_(is_interactive_ && environment("NO_COLOR").empty()) {}

void Console::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= 64 << 10) flush();
}

void Console::line(std::string_view text) {
  write(text);
  write("\n");
}

void Console::flush() {
  try {
    write_all(descriptor_, std::exchange(buffer_, {}), "the output");
  } catch (const UserError&) {
    if (descriptor_ != STDERR_FILENO) throw;
  }
}

std::string Console::styled(Style style, std::string_view text) const {
  if (!has_colour_ || style == Style::plain || text.empty()) return printable(text);
  constexpr std::string_view codes[] = {"", "1", "2", "36", "1;32", "1;33", "1;31"};
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(style)], printable(text));
}

void Console::explain(Style style, std::string_view heading, std::string_view cause, std::string_view next_step) {
  write(styled(style, heading) + ' ');
  for (std::string_view rest : {cause, next_step}) {
    while (!rest.empty()) {
      const std::string_view first = rest.substr(0, rest.find('\n'));
      line(printable(first));
      rest.remove_prefix(std::min(first.size() + 1, rest.size()));
    }
  }
}

std::size_t Console::columns() const {
  winsize size{};
  return ioctl(descriptor_, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string shown_path(const std::string& path) {
  static const std::string here = [] {
    std::error_code ignored;
    return (std::filesystem::current_path(ignored) / "").string();
  }();
  return here != "/" && path.size() > here.size() && path.starts_with(here) ? path.substr(here.size()) : path;
}

}  // namespace heaplight::cli
