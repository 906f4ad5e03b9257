// Reads the syntax off the parser's own definition. Only options.cpp includes this, after CLI11, which takes too long
// to compile twice; hence the templates.
#pragma once

#include <map>
#include <sstream>
#include <string>

#include "daemon/cli/shell/syntax.h"

namespace heaplight::cli {

/// From a value's name to what it may be, with commas between.
using ValueChoices = std::map<std::string, std::string>;

template <class Option>
Parameter parameter_of(const Option& option, const ValueChoices& choices) {
  Parameter parameter{.purpose = option.get_description(),
                      .is_required = option.get_required(),
                      .takes_many = option.get_items_expected_max() > 1};
  for (const std::string& name : option.get_snames()) parameter.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.flags.push_back("--" + name);
  if (parameter.flags.empty()) {
    parameter.value = option.get_name();
  } else if (option.get_items_expected_min() > 0) {
    parameter.value = option.get_type_name();
  }
  if (const auto found = choices.find(parameter.value); found != choices.end()) {
    std::istringstream names(found->second);
    for (std::string name; std::getline(names >> std::ws, name, ',');) parameter.choices.push_back(name);
  }
  return parameter;
}

template <class App>
CommandSyntax command_syntax_of(const App& app, const ValueChoices& choices) {
  CommandSyntax command{.name = app.get_name(), .purpose = app.get_description(), .footer = app.get_footer()};
  for (const auto* option : app.get_options()) {
    if (!option->get_group().empty()) command.parameters.push_back(parameter_of(*option, choices));
  }
  return command;
}

/// Leaves out what `--help` hides.
template <class App>
Syntax syntax_of(const App& app, const ValueChoices& choices) {
  Syntax syntax{.program = command_syntax_of(app, choices)};
  for (const App* command : app.get_subcommands([](const App* each) { return !each->get_group().empty(); })) {
    syntax.commands.push_back(command_syntax_of(*command, choices));
  }
  return syntax;
}

}  // namespace heaplight::cli
