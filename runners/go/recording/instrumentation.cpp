#include "runners/go/recording/instrumentation.h"

#include <fmt/format.h>

#include <array>
#include <optional>

#include "runners/go/recording/hooks.h"
#include "runners/go/source/lexer.h"
#include "runners/storage/embedded_file.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::go {
namespace {

namespace fs = std::filesystem;

constexpr std::array agent_files{
#include "runners/go/agent.inc"
};

constexpr std::string_view external_hooks = "external/hooks.go";
constexpr std::string_view os_hooks = "os/hooks_before_20.go";

void replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += replacement.size()) {
    text.replace(at, old.size(), replacement);
  }
}

std::optional<int> version_after(std::string_view name, std::string_view word) {
  const std::size_t at = name.find(word);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string digits(name.substr(at + word.size()));
  return std::stoi(digits);
}

/// By its name, since `go` heeds no build constraint in a file that a command names.
bool is_for(std::string_view name, int minor_version) {
  return minor_version >= version_after(name, "_since_").value_or(0) &&
         minor_version < version_after(name, "_before_").value_or(minor_version + 1);
}

/// The number of fields of runtime.memRecordCycle, which are all words.
std::optional<int> counters_per_cycle(const Toolchain& toolchain) {
  const std::string text = read_text(toolchain.root / "src/runtime/mprof.go").value_or("");
  const std::size_t start = text.find("\ntype memRecordCycle struct {");
  if (start == std::string::npos) return std::nullopt;
  const Tokens tokens(std::string_view(text).substr(start, text.find("\n}", start) + 2 - start));
  int fields = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].is(",") || tokens[index].is("uintptr")) ++fields;
  }
  return fields;
}

std::string text_for(const EmbeddedFile& file, const std::string& package, const Toolchain& toolchain) {
  std::string text(file.text);
  replace_all(text, "package agent\n", fmt::format("package {}\n", package));
  if (file.name == external_hooks) return text;
  // The agent runs where the race detector cannot, and its pointers are not into the heap.
  replace_all(text, "\nfunc ", "\n//go:norace\n//go:nocheckptr\nfunc ");
  if (const auto counters = file.name == "layout.go" ? counters_per_cycle(toolchain) : std::nullopt) {
    replace_all(text, "= 4\n", fmt::format("= {}\n", *counters));
  }
  return text;
}

void add_agent(const BuildSetup& setup, Scope scope, Instrumentation& result) {
  const Package& package = setup.package;
  for (const EmbeddedFile& file : agent_files) {
    const bool is_external = file.name == external_hooks;
    const bool is_for_tests = is_external || file.name == "tests.go" || file.name == "benchmarks.go";
    if (!is_for(file.name, setup.toolchain.minor_version) || (is_for_tests && scope != Scope::test) ||
        (is_external && package.external_test_files.empty())) {
      continue;
    }
    if (file.name == os_hooks) {
      result.files[setup.toolchain.root / "src/os/heaplight.go"] = text_for(file, "os", setup.toolchain);
      continue;
    }
    const std::string name = fmt::format("{}{}{}.go", agent_file_prefix, fs::path(file.name).stem().string(),
                                         scope == Scope::test ? "_test" : "");
    result.files[package.folder / name] = text_for(file, package.name + (is_external ? "_test" : ""), setup.toolchain);
  }
}

void add_hooks(const std::vector<fs::path>& files, std::string (*with_hooks)(std::string_view),
               Instrumentation& result) {
  for (const fs::path& file : files) {
    const std::string text = read_text(file).value_or("");
    if (std::string hooked = with_hooks(text); hooked != text) result.files[file] = std::move(hooked);
  }
}

}  // namespace

Instrumentation instrument(const BuildSetup& setup, Scope scope) {
  constexpr int first_with_exit_hooks = 20;
  constexpr int first_to_check_link_names = 23;
  Instrumentation result;
  add_agent(setup, scope, result);
  if (scope == Scope::test) {
    add_hooks(setup.package.test_files, with_test_hooks, result);
    add_hooks(setup.package.external_test_files, with_test_hooks, result);
  } else {
    add_hooks(setup.package.files, with_main_hook, result);
  }
  if (setup.toolchain.minor_version < first_with_exit_hooks) {
    add_hooks({setup.toolchain.root / "src/os/proc.go"}, with_exit_hook, result);
  }
  // An old linker cannot write DWARF for the runtime's variables once the agent has given them types of its own.
  result.linker_flags.emplace_back("-w");
  if (setup.toolchain.minor_version >= first_to_check_link_names) result.linker_flags.emplace_back("-checklinkname=0");
  return result;
}

}  // namespace heaplight::runners::go
