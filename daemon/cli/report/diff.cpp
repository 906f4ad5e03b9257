#include "daemon/cli/report/diff.h"

namespace heaplight::cli {

int execute(const DiffOptions& /*options*/) { return 2; }

}  // namespace heaplight::cli
