#include "daemon/cli/shell/manual.h"

namespace heaplight::cli {
namespace {

std::string as_roff(std::string_view text) {
  std::string roff = "\\&";
  for (const char letter : text) {
    if (letter == '-' || letter == '\\') roff += '\\';
    roff += letter == '\\' ? 'e' : letter;
    if (letter == '\n') roff += "\\&";
  }
  return roff;
}

std::string usage_of(const Parameter& parameter) {
  std::string usage;
  for (const std::string& flag : parameter.flags) usage += (usage.empty() ? "\\fB" : ", \\fB") + as_roff(flag) + "\\fR";
  if (!parameter.value.empty()) usage += (usage.empty() ? "\\fI" : " \\fI") + as_roff(parameter.value) + "\\fR";
  return usage;
}

std::string entry_of(const Parameter& parameter) {
  return ".TP\n" + usage_of(parameter) + '\n' + as_roff(parameter.purpose) + '\n';
}

std::string section_of(const CommandSyntax& command) {
  std::string usage = "\\fBheaplight " + command.name + "\\fR";
  std::string entries;
  for (const Parameter& parameter : command.parameters) {
    if (!parameter.flags.empty() && parameter.flags.back() == "--help") continue;
    if (parameter.is_required) {
      usage += ' ' + usage_of(parameter);
    } else if (parameter.flags.empty()) {
      usage += " [" + usage_of(parameter) + ']';
    }
    entries += entry_of(parameter);
  }
  return ".SS " + command.name + '\n' + usage + "\n.PP\n" + as_roff(command.purpose) + ".\n" + as_roff(command.footer) +
         '\n' + entries;
}

}  // namespace

std::string manual_page(const Syntax& syntax, std::string_view version) {
  std::string page = R"(.TH HEAPLIGHT 1 "" "heaplight )" + std::string(version) + "\"\n.nh\n.ad l\n";
  page += ".SH NAME\nheaplight \\- a memory profiler for C, C++, Go, .NET and Dart\n";
  page += ".SH SYNOPSIS\n\\fBheaplight\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...] [\\fIARGUMENT\\fR...]\n";
  page += ".SH DESCRIPTION\n" + as_roff(syntax.program.purpose) + "\n.PP\n.nf\n" + as_roff(syntax.program.footer);
  page += "\n.fi\n.SH OPTIONS\n";
  for (const Parameter& parameter : syntax.program.parameters) page += entry_of(parameter);
  page += ".SH COMMANDS\n";
  for (const CommandSyntax& command : syntax.commands) page += section_of(command);
  return page;
}

}  // namespace heaplight::cli
