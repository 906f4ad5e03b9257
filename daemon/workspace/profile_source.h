// Opens what a user names as a profile, whatever kind it is.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "daemon/profile/builder.h"

namespace heaplight::workspace {

struct ProfileSource {
  std::string location;  ///< A path or a URL.
  /// The executable, for frames that have no names.
  std::optional<std::string> binary;
  /// Folders in which to look for sources that were recorded under another path, and from which they may be read.
  std::vector<std::string> source_roots;
};

/// Its source paths are those of this machine, where the files could be found. Any thread may call it.
/// Throws UserError, or Cancelled once `stop` is requested.
std::shared_ptr<const profile::Profile> open_profile(const ProfileSource& source,
                                                     const profile::SourcePathMap& source_path = {},
                                                     const std::stop_token& stop = {});

}  // namespace heaplight::workspace
