#include "runners/native/agent/leaks/leak_scan.h"

namespace heaplight::agent {

void scan_for_leaks() {}

}  // namespace heaplight::agent
