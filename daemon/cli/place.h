#pragma once

#include <string>

#include "daemon/workspace/tests.h"

namespace heaplight::cli {

/// Splits FILE:LINE, and FILE:LINE:COLUMN as compilers write it, unless a file has that very name.
workspace::TestChoice parse_place(std::string place);

}  // namespace heaplight::cli
