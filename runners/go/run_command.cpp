#include "runners/go/run_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <span>

#include "protocol/error.h"
#include "runners/process/child.h"
#include "runners/text/words.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr const char* usage = "Write `heaplight run -- go run [FLAGS] PACKAGE [ARGUMENTS]`, such as `go run .`.";

/// Other versions are installed under names such as go1.22.3.
bool is_go_tool(const fs::path& program) {
  const std::string name = program.filename();
  return name == "go" || name == "gotip" || name.starts_with("go1.");
}

bool is_built_by_go(const fs::path& file) {
  // The linker puts the note with its build ID this near to the start, so that its own tools can find it.
  std::string start(std::size_t{32} << 10, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.starts_with("\177ELF") && contains(start, "\4\0\0\0Go\0\0"sv);
}

void throw_unless_run(const std::string& verb) {
  if (verb == "run") return;
  if (verb == "test") {
    throw UserError("Heaplight profiles Go tests one by one, not through `go test`.",
                    "Run `heaplight test FILE_test.go --name TestName` for one, or `heaplight test --all .` for each.");
  }
  throw UserError(fmt::format("`go{}{}` runs no program of yours.", verb.empty() ? "" : " ", verb), usage);
}

}  // namespace

bool is_go_command(const std::vector<std::string>& command) {
  if (command.empty()) return false;
  const Command program{.arguments = command};
  return is_go_tool(command.front()) || (has_program(program) && is_built_by_go(find_program(program)));
}

RunCommand parse_run_command(const std::vector<std::string>& command) {
  const std::string& program = command.front();
  if (!is_go_tool(program)) {
    throw UserError(
        fmt::format("{} is a Go program that is built already, and Heaplight's agent must be compiled in.", program),
        fmt::format("Profile it from its source: `heaplight run -- go run PACKAGE`. To see only what its C "
                    "code or its child processes allocate, run `env {}`.",
                    program));
  }
  std::span words = std::span(command).subspan(1);
  // -C may stand before the verb too.
  Flags flags = take_flags(words);
  throw_unless_run(words.empty() ? "" : words.front());
  words = words.subspan(1);
  std::ranges::move(take_flags(words), std::back_inserter(flags));
  if (words.empty()) throw UserError("`go run` was given nothing to run.", usage);
  if (value_in(flags, "-exec") || value_in(flags, "-n")) {
    throw UserError("Heaplight starts the program itself, so `go run` cannot have -exec or -n.", "Leave the flag out.");
  }

  const auto is_file = [](const std::string& word) { return word.ends_with(".go"); };
  if (!is_file(words.front()) && contains(words.front(), "@")) {
    throw UserError(fmt::format("{} would be built in Go's module cache, where no agent can be added.", words.front()),
                    "Check its source out, and run it from there.");
  }
  const auto arguments = is_file(words.front()) ? std::ranges::find_if_not(words, is_file) : words.begin() + 1;
  const std::vector<std::string> folders = extract(flags, "-C");
  return {{.go = contains(program, "/") ? fs::absolute(program).string() : program,
           .folder = fs::weakly_canonical(fs::current_path() / (folders.empty() ? "." : folders.back())),
           .flags = flags,
           .operands = {words.begin(), arguments}},
          {arguments, words.end()}};
}

}  // namespace heaplight::runners::go
