#pragma once

#include <string>

#include "daemon/profile/profile.h"

namespace heaplight::views {

/// The function that a client or a person means. The first of these that fits any decides: its key, full name,
/// name or label, the last parts of its label (`parse` for `json::parse`), any part of it.
/// Throws UserError if none fits, or several do; it then lists them.
profile::FunctionId find_function(const profile::Profile& profile, const std::string& wanted);

}  // namespace heaplight::views
