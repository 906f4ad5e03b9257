// How the parts of the builder refuse a record.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "daemon/profile/builder.h"

namespace heaplight::profile {

/// `fault` follows "A record".
[[noreturn]] inline void reject(std::string_view fault) {
  throw InvalidRecord(fmt::format("A record {}.", fault), "Profile again.");
}

/// `count` includes the 0 that means "none".
inline void check_defined(std::uint32_t id, std::size_t count, std::string_view kind) {
  if (id >= count) reject(fmt::format("refers to {} {}, which is not defined", kind, id));
}

}  // namespace heaplight::profile
