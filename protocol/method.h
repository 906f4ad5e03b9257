// A JSON-RPC method's name, tagged with its types so that the compiler checks a handler against the schema.
#pragma once

#include <string_view>

namespace heaplight::messages {

struct NoParams {};

template <class Params, class Result>
struct Request {
  std::string_view name;
};

/// Run by `workspace/executeCommand`.
template <class Params, class Result>
struct Command {
  std::string_view name;
};

template <class Params>
struct Notification {
  std::string_view name;
};

}  // namespace heaplight::messages
