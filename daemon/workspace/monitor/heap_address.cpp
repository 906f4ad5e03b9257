#include "daemon/workspace/monitor/heap_address.h"

#include <fmt/format.h>

#include "daemon/workspace/imports/download.h"
#include "daemon/workspace/imports/url.h"
#include "protocol/error.h"
#include "runners/text/words.h"

namespace heaplight::workspace {
namespace {

std::string whole_url(const std::string& typed) {
  const std::vector<std::string> words = runners::split(typed, " \t\r\n");
  // A URL that starts with its path would be taken for one whose host is the first folder.
  if (words.size() != 1 || words.front().starts_with('/') || words.front().starts_with('.')) {
    throw UserError("That is not the address of a service.", "Write it like localhost:6060.");
  }
  const std::string& address = words.front();
  if (is_url(address)) return address;
  if (address.find_first_not_of("0123456789") == std::string::npos) return "http://localhost:" + address;
  return (address.starts_with(':') ? "http://localhost" : "http://") + address;
}

std::string heap_path(const Url& url) {
  const std::string path = url.part(CURLUPART_PATH);
  std::string trimmed = path.substr(0, path.find_last_not_of('/') + 1);
  const std::string last = trimmed.substr(trimmed.rfind('/') + 1);
  if (last.starts_with("heap") || last == "allocs") return trimmed;
  if (last == "pprof") return trimmed + "/heap";
  if (runners::contains(trimmed, "/pprof/")) {
    throw UserError(fmt::format("{} is not a heap profile.", url.shown()),
                    "Name /debug/pprof/heap, or open this one with `heaplight report`.");
  }
  return trimmed + (last == "debug" ? "/pprof/heap" : "/debug/pprof/heap");
}

}  // namespace

HeapAddress heap_address(const std::string& typed) {
  Url url(whole_url(typed));
  url.set_part(CURLUPART_PATH, heap_path(url));
  if (url.parameter("seconds")) {
    throw UserError("With `seconds=`, a service sends only what changed in that time.",
                    "Leave it out, and set the interval instead.");
  }
  HeapAddress address{url.server(), url.shown(), url.part(CURLUPART_URL)};
  address.always_collects = url.parameter("gc") == "1";
  // First, since Go reads the first of two.
  const std::string query = url.part(CURLUPART_QUERY);
  url.set_part(CURLUPART_QUERY, query.empty() ? "gc=1" : "gc=1&" + query);
  address.collecting_url = url.part(CURLUPART_URL);
  return address;
}

}  // namespace heaplight::workspace
