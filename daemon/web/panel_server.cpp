#include "daemon/web/panel_server.h"

#include <fmt/format.h>

#include <utility>

#include "daemon/web/site.h"

namespace heaplight::web {

void serve_panel(const workspace::ProfileSource& source, const std::optional<std::string>& metric,
                 const std::optional<workspace::ProfileSource>& baseline, const std::string& address,
                 const std::function<void(const std::string& url, const messages::RunInfo& run)>& on_ready) {
  // The profile comes last: it may be a long download, and the daemon must not outlive the server that it replies to.
  HttpServer server(parse_loopback_address(address));
  Pages pages = load_pages();
  EmbeddedDaemon daemon(source, metric, baseline);
  server.serve_during(site(std::move(pages), daemon), [&] {
    on_ready(fmt::format("http://{}/ui/", server.address().authority()), daemon.run());
    daemon.wait_for_end();
  });
}

}  // namespace heaplight::web
