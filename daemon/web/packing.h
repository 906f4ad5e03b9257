// Makes the replies small, and safe to put in a page. editors/browser/offline/unpack.ts undoes it.
#pragma once

#include <string>

#include "protocol/json_binding.h"

namespace heaplight::web {

/// Compressed JSON in base64, whose alphabet can end no element, comment or string whatever the names hold.
std::string pack(messages::Json replies);

}  // namespace heaplight::web
