// The commands and options of the command line as plain values, for completion and the manual page.
#pragma once

#include <string>
#include <vector>

namespace heaplight::cli {

struct Parameter {
  std::vector<std::string> flags;  ///< Its spellings, with their dashes. None for a positional argument.
  std::string value;               ///< The value's name, such as FILE. Empty if it takes none.
  std::vector<std::string> choices;
  std::string purpose;
  bool is_required = false;
  bool takes_many = false;
};

struct CommandSyntax {
  std::string name;
  std::string purpose;
  std::string footer;
  std::vector<Parameter> parameters;
};

struct Syntax {
  CommandSyntax program;
  std::vector<CommandSyntax> commands;
};

}  // namespace heaplight::cli
