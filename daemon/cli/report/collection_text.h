// Garbage collections as a terminal shows them.
#pragma once

#include <optional>

#include "daemon/cli/console.h"
#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::cli {

/// What a summary says of the collector.
struct CollectorFigures {
  messages::CollectionList last;  ///< The totals, and the latest row.
  std::optional<messages::CollectionRow> most_live;
};

/// Nothing if the profile knows of no collector.
std::optional<CollectorFigures> collector_figures(const profile::Profile& profile,
                                                  const messages::ViewParams& params = {});

void print_collector(Console& console, const CollectorFigures& figures);
void print_collections(Console& console, const messages::CollectionList& list);

}  // namespace heaplight::cli
