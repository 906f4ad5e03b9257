// The names by which Go's standard library is known when only a path or a symbol tells of it.
#pragma once

#include <algorithm>
#include <string_view>

namespace heaplight::profile {

/// Whether `name` is the first part of an import path with code in Go's standard library.
/// That a path has no dot is not enough: a user's module may be called `shop`.
inline bool is_go_library_folder(std::string_view name) {
  static constexpr std::string_view folders[] = {
      "archive", "bufio",    "bytes",   "cmp",    "compress", "container", "context", "crypto",  "database", "debug",
      "embed",   "encoding", "errors",  "expvar", "flag",     "fmt",       "go",      "hash",    "html",     "image",
      "index",   "internal", "io",      "iter",   "log",      "maps",      "math",    "mime",    "net",      "os",
      "path",    "plugin",   "reflect", "regexp", "runtime",  "slices",    "sort",    "strconv", "strings",  "sync",
      "syscall", "testing",  "text",    "time",   "unicode",  "unique",    "vendor",  "weak",
  };
  return std::ranges::count(folders, name) > 0;
}

}  // namespace heaplight::profile
