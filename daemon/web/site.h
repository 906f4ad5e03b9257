// What `heaplight view` answers, and whom: the panel's files under /ui/, and the views of one profile under /api/.
#pragma once

#include <map>
#include <string>

#include "daemon/web/embedded_daemon.h"
#include "daemon/web/http_server.h"

namespace heaplight::web {

/// By path. Nothing else on the disk can be asked for.
using Pages = std::map<std::string, HttpResponse>;

/// Throws UserError if the panel is not installed.
Pages load_pages();

/// `daemon` must outlive the handler.
HttpServer::Handler site(Pages pages, EmbeddedDaemon& daemon);

}  // namespace heaplight::web
