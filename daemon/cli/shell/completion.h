// Shell completion. A script only passes the typed words to `heaplight --complete`, so it knows no command or option.
#pragma once

#include <span>
#include <string>

#include "daemon/cli/shell/syntax.h"

namespace heaplight::cli {

/// With commas between.
std::string shell_names();

/// Throws UserError for an unknown shell.
std::string completion_script(const std::string& shell);

/// What the last of `words` may become. The first line says what the shell adds by itself: `nothing`, `files`,
/// `folders` or `programs`. Each other line is a candidate, and after a tab its purpose. For `--flag=value` the
/// candidates are the values alone.
std::string completions(const Syntax& syntax, std::span<const std::string> words);

}  // namespace heaplight::cli
