// The manual page.
#pragma once

#include <string>
#include <string_view>

#include "daemon/cli/shell/syntax.h"

namespace heaplight::cli {

/// As roff.
std::string manual_page(const Syntax& syntax, std::string_view version);

}  // namespace heaplight::cli
