#include "daemon/cli/shell/completion.h"

#include <algorithm>
#include <array>
#include <sstream>
#include <string_view>

#include "protocol/error.h"

namespace heaplight::cli {
namespace {

struct ShellScript {
  std::string_view shell, text;
};

constexpr std::array shell_scripts{
#include "daemon/cli/shell/scripts.inc"
};

class Candidates {
 public:
  explicit Candidates(std::string_view typed) : typed_(typed) {}

  void add(const std::string& word, const std::string& purpose = "") {
    if (word.starts_with(typed_)) lines_ += word + (purpose.empty() ? "" : '\t' + purpose) + '\n';
  }

  [[nodiscard]] std::string with(const std::string& added_by_shell) const { return added_by_shell + '\n' + lines_; }

 private:
  std::string_view typed_;
  std::string lines_;
};

std::string complete_value(const Parameter* parameter, std::string_view typed) {
  Candidates candidates(typed);
  if (parameter == nullptr) return candidates.with("nothing");
  for (const std::string& choice : parameter->choices) candidates.add(choice);
  // As in SOURCE|previous|pinned.
  std::istringstream alternatives(parameter->value);
  std::string name;
  std::getline(alternatives, name, '|');
  for (std::string word; std::getline(alternatives, word, '|');) candidates.add(word);

  constexpr std::array files{"FILE", "PATH", "RUN", "RUNS", "SOURCE", "BEFORE", "AFTER"};
  if (std::ranges::find(files, name) != files.end()) return candidates.with("files");
  if (name == "FOLDER" || name == "BUILD") return candidates.with("folders");
  return candidates.with(name == "PROGRAM" ? "programs" : "nothing");
}

const Parameter* find_flag(const CommandSyntax& command, std::string_view flag) {
  for (const Parameter& parameter : command.parameters) {
    if (std::ranges::find(parameter.flags, flag) != parameter.flags.end()) return &parameter;
  }
  return nullptr;
}

const Parameter* find_positional(const CommandSyntax& command, std::size_t index) {
  for (const Parameter& parameter : command.parameters) {
    if (parameter.flags.empty() && (parameter.takes_many || index-- == 0)) return &parameter;
  }
  return nullptr;
}

std::string complete_flag(const CommandSyntax& command, std::string_view typed) {
  if (const std::size_t equals = typed.find('='); equals != std::string_view::npos) {
    return complete_value(find_flag(command, typed.substr(0, equals)), typed.substr(equals + 1));
  }
  Candidates candidates(typed);
  for (const Parameter& parameter : command.parameters) {
    for (const std::string& flag : parameter.flags) candidates.add(flag, parameter.purpose);
  }
  return candidates.with("nothing");
}

std::string complete_in(const CommandSyntax& command, std::span<const std::string> before, std::string_view typed) {
  const Parameter* first = find_positional(command, 0);
  const bool takes_program = first != nullptr && first->value == "PROGRAM";
  std::size_t positionals = 0;
  for (auto word = before.begin(); word != before.end(); ++word) {
    // What follows is for the program or test, which may take anything.
    if (*word == "--") return takes_program && word + 1 == before.end() ? "programs\n" : "files\n";
    if (!word->starts_with('-')) {
      if (takes_program) return "files\n";
      ++positionals;
    } else if (const Parameter* flag = find_flag(command, *word); flag != nullptr && !flag->value.empty()) {
      if (++word == before.end()) return complete_value(flag, typed);
    }
  }
  const Parameter* positional = find_positional(command, positionals);
  return typed.starts_with('-') || positional == nullptr ? complete_flag(command, typed)
                                                         : complete_value(positional, typed);
}

}  // namespace

std::string shell_names() {
  std::string names;
  for (const ShellScript& script : shell_scripts) names.append(names.empty() ? "" : ", ").append(script.shell);
  return names;
}

std::string completion_script(const std::string& shell) {
  const auto* script = std::ranges::find(shell_scripts, shell, &ShellScript::shell);
  if (script == shell_scripts.end()) {
    throw UserError("There is no completion for `" + shell + "`.", "Use one of: " + shell_names() + '.');
  }
  return std::string(script->text);
}

std::string completions(const Syntax& syntax, std::span<const std::string> words) {
  const std::string typed = words.empty() ? "" : words.back();
  if (words.size() > 1) {
    const auto command = std::ranges::find(syntax.commands, words.front(), &CommandSyntax::name);
    if (command == syntax.commands.end()) return "nothing\n";
    return complete_in(*command, words.subspan(1, words.size() - 2), typed);
  }
  if (typed.starts_with('-')) return complete_flag(syntax.program, typed);
  Candidates candidates(typed);
  for (const CommandSyntax& command : syntax.commands) candidates.add(command.name, command.purpose);
  return candidates.with("nothing");
}

}  // namespace heaplight::cli
