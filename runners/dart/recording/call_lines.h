// A trace names functions but no positions in them. The VM does list the calls that a function makes, so where just one
// of its lines calls the next frame's function, that is the line.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runners/dart/recording/isolates.h"
#include "runners/dart/service/vm_service.h"

namespace heaplight::runners::dart {

/// The functions are the service's references to them. A line is 0 if it is unknown.
class CallLines {
 public:
  explicit CallLines(VmService& vm) : vm_(vm) {}

  std::uint32_t of_call(const Isolate& isolate, const Json& caller, const Json& callee);
  std::uint32_t of_construction(const Isolate& isolate, const Json& caller, const std::string& class_id);

 private:
  struct Call {
    std::uint32_t line = 0;
    /// The id of the function, if the call is static. Otherwise its name, since any method of that name may be called.
    std::string target;
    std::string constructed_class;
  };
  using Key = std::pair<std::string, std::string>;      ///< A group, and an id in it.
  using Lines = std::map<std::int64_t, std::uint32_t>;  ///< By token position.

  template <class Predicate>
  std::uint32_t only_line(const Isolate& isolate, const Json& caller, Predicate matches);
  std::vector<Call> calls_in(const Isolate& isolate, const Json& location);
  const Lines& lines_of(const Isolate& isolate, const std::string& script);

  VmService& vm_;
  std::map<Key, std::vector<Call>> calls_;
  std::map<Key, Lines> scripts_;
};

}  // namespace heaplight::runners::dart
