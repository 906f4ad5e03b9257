#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "daemon/profile/builder.h"
#include "daemon/views/context.h"

namespace heaplight::workspace {

/// Lets a view of `profile` have its source and machine code, which are read when the view asks.
/// Source may come from `folders` and from the places that SourceFiles always allows. A profile's project root
/// belongs among them only if this process made the profile.
views::Context view_context(const profile::Profile& profile, std::vector<std::string> folders,
                            profile::SourcePathMap source_path = {}, const std::stop_token& stop = {});

}  // namespace heaplight::workspace
