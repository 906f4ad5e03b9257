// What one collection freed and left, by type.
#pragma once

#include <optional>

#include "daemon/profile/profile.h"
#include "protocol/generated/messages.h"

namespace heaplight::views {

/// In objects if the query's metric counts, and otherwise in bytes. Nothing if the runtime does not tell.
std::optional<messages::CollectionTypes> collection_types(const profile::Profile& profile,
                                                          const profile::Collection& collection,
                                                          const messages::Query& query);

}  // namespace heaplight::views
