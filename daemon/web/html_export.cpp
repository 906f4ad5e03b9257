#include "daemon/web/html_export.h"

#include <nlohmann/json.hpp>

#include "daemon/web/packing.h"
#include "daemon/web/panel_files.h"
#include "daemon/web/replies.h"

namespace heaplight::web {

void write_html(const workspace::ProfileSource& source, const std::optional<std::string>& metric,
                const std::function<void(std::string_view)>& write) {
  constexpr std::string_view slot = "{{replies}}";
  std::string page = read_panel_file("export.html");
  const std::size_t place = page.find(slot);
  if (place == std::string::npos) {
    throw UserError("Heaplight's web page is damaged, or from another version.", "Install Heaplight again.");
  }
  {
    EmbeddedDaemon daemon(source, metric);
    page.replace(place, slot.size(), pack(collect_replies(daemon)));
  }
  write(page);
}

}  // namespace heaplight::web
