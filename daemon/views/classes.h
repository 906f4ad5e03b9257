// The class table: what a snapshot counted of each type.
#pragma once

#include <string>
#include <vector>

#include "daemon/views/context.h"

namespace heaplight::views {

/// A comparison also lists the classes that are gone. Numbers sort with their sign, so what grew most comes first.
/// Throws UserError for a snapshot, thread or column that there is not.
messages::ClassTable classes(const profile::Profile& profile, const messages::ClassesParams& params,
                             const Context& context);

/// By type: whether the run tells what was allocated of it. A runtime that takes its own censuses may tell that only
/// of the types that it traced.
std::vector<bool> traced_types(const profile::Profile& profile);

/// The labels of the types that both runs counted and only one traced, sorted.
std::vector<std::string> traced_in_only_one(const profile::Profile& one, const profile::Profile& other);

}  // namespace heaplight::views
