#include "daemon/workspace/imports/libcurl.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "protocol/error.h"

namespace heaplight::workspace {
namespace {

[[noreturn]] void fail() {
  const char* reason = dlerror();
  throw UserError(fmt::format("Heaplight needs libcurl to fetch a URL: {}.", reason != nullptr ? reason : "not found"),
                  "Install libcurl 7.62 or later, or download the file yourself.");
}

Libcurl load() {
  void* library = dlopen("libcurl.so.4", RTLD_LAZY);
  // Debian's git brings only this one.
  if (library == nullptr) library = dlopen("libcurl-gnutls.so.4", RTLD_LAZY);
  if (library == nullptr) fail();
  const auto find = [&]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (function == nullptr) fail();
  };

  Libcurl curl{};
  find(curl.easy_cleanup, "curl_easy_cleanup");
  find(curl.easy_getinfo, "curl_easy_getinfo");
  find(curl.easy_init, "curl_easy_init");
  find(curl.easy_perform, "curl_easy_perform");
  find(curl.easy_setopt, "curl_easy_setopt");
  find(curl.easy_strerror, "curl_easy_strerror");
  find(curl.free, "curl_free");
  find(curl.url, "curl_url");
  find(curl.url_cleanup, "curl_url_cleanup");
  find(curl.url_get, "curl_url_get");
  find(curl.url_set, "curl_url_set");

  decltype(&curl_global_init) initialize = nullptr;
  find(initialize, "curl_global_init");
  initialize(CURL_GLOBAL_DEFAULT);
  return curl;
}

}  // namespace

const Libcurl& libcurl() {
  static const Libcurl curl = load();
  return curl;
}

}  // namespace heaplight::workspace
