// The results of a check as CI systems read them.
#pragma once

#include <string>
#include <vector>

#include "daemon/workspace/budgets/batch.h"

namespace heaplight::cli {

/// Well-formed whatever the names and the output hold.
std::string junit_xml(const std::vector<workspace::TestResult>& results);

}  // namespace heaplight::cli
