// The views as a terminal shows them. `metric` is the one that the view is in.
#pragma once

#include "daemon/cli/console.h"
#include "protocol/generated/messages.h"

namespace heaplight::cli {

// In table_text.cpp.
void print_view(Console& console, const messages::Tree& tree, const messages::MetricTotal& metric);
void print_view(Console& console, const messages::MethodList& list, const messages::MetricTotal& metric);
void print_view(Console& console, const messages::LineList& list, const messages::MetricTotal& metric);
void print_view(Console& console, const messages::TypeList& list, const messages::MetricTotal& metric);
void print_view(Console& console, const messages::Peek& peek, const messages::MetricTotal& metric);

// In listing_text.cpp.
void print_view(Console& console, const messages::Listing& listing, const messages::MetricTotal& metric);

// In chart_text.cpp.
void print_view(Console& console, const messages::Flame& flame, const messages::MetricTotal& metric);
void print_view(Console& console, const messages::Sizes& sizes);
/// `table` is the same timeline with few enough points to list.
void print_view(Console& console, const messages::Timeline& chart, const messages::Timeline& table);

}  // namespace heaplight::cli
