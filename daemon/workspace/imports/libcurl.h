// libcurl, loaded on first use. With the thirty libraries that it needs, linking it would slow every start.
#pragma once

#include <curl/curl.h>

namespace heaplight::workspace {

struct Libcurl {
  decltype(&curl_easy_cleanup) easy_cleanup;
  decltype(&curl_easy_getinfo) easy_getinfo;
  decltype(&curl_easy_init) easy_init;
  decltype(&curl_easy_perform) easy_perform;
  decltype(&curl_easy_setopt) easy_setopt;
  decltype(&curl_easy_strerror) easy_strerror;
  decltype(&curl_free) free;
  decltype(&curl_url) url;
  decltype(&curl_url_cleanup) url_cleanup;
  decltype(&curl_url_get) url_get;
  decltype(&curl_url_set) url_set;
};

/// Initialized and ready, for any thread. Throws UserError if it is not installed.
const Libcurl& libcurl();

}  // namespace heaplight::workspace
