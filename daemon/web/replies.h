// The daemon's replies that a page needs in order to do without it. editors/browser/offline/replies.ts gives their
// layout, and answers from them.
#pragma once

#include "daemon/web/embedded_daemon.h"

namespace heaplight::web {

/// Its size is bounded whatever the profile's: the smaller rows are left out. Throws UserError or Cancelled.
messages::Json collect_replies(EmbeddedDaemon& daemon);

}  // namespace heaplight::web
