// Where a service serves its heap profile, from whatever the user typed.
#pragma once

#include <string>

namespace heaplight::workspace {

struct HeapAddress {
  std::string server;  ///< HOST[:PORT]
  std::string shown;   ///< The URL without its secrets. The next two have them.
  std::string url;
  std::string collecting_url;    ///< It makes the service collect its garbage first.
  bool always_collects = false;  ///< `url` does so too.
};

/// Takes a port, HOST:PORT, or the URL of the service, of its /debug/pprof or of the profile. Throws UserError.
HeapAddress heap_address(const std::string& typed);

}  // namespace heaplight::workspace
