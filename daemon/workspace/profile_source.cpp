#include "daemon/workspace/profile_source.h"

#include <utility>

#include "daemon/workspace/recording.h"

namespace heaplight::workspace {

std::shared_ptr<const profile::Profile> open_profile(const ProfileSource& source, profile::SourcePathMap source_path,
                                                     const std::stop_token& /*stop*/) {
  return load_profile(source.location, std::move(source_path));
}

}  // namespace heaplight::workspace
