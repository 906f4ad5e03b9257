// The flame graph and the tables as a terminal shows them.
#pragma once

#include "daemon/cli/console.h"
#include "protocol/generated/messages.h"

namespace heaplight::cli {

void print_view(Console& console, const messages::Flame& flame, const messages::MetricTotal& metric);
void print_view(Console& console, const messages::Tree& tree, const messages::MetricTotal& metric);
void print_view(Console& console, const messages::MethodList& list, const messages::MetricTotal& metric);

}  // namespace heaplight::cli
