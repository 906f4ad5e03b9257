// The classes of each heap: how many objects they have, and which of them are traced. The isolates of a group share
// one heap, so any of them that is at hand can be asked about it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runners/dart/recording/isolates.h"
#include "runners/dart/recording/journal.h"
#include "runners/dart/recording/project.h"

namespace heaplight::runners::dart {

struct HeapClass {
  struct Birth {
    std::uint32_t identity_hash = 0;
    std::uint32_t site = 0;
  };

  std::string id;
  std::string name;
  std::string library;              ///< Its URI; empty for the VM's own classes.
  std::uint32_t type = 0;           ///< 0 until it is in the records.
  std::int64_t instance_bytes = 0;  ///< 0 until it is known.
  bool is_traced = false;
  bool is_traced_by_others = false;
  Amount live, at_start, at_reset;
  Amount allocated;  ///< Since the last reset.
  std::vector<Birth> births;
};

struct Heap {
  std::uint32_t thread = 0;                  ///< Of the first isolate, which stands for all.
  std::map<std::string, HeapClass> classes;  ///< By id.
};

struct Tracing {
  bool is_possible = true;
  bool is_shared = false;  ///< The VM may have other clients.
  std::int64_t pointer_bytes = 8;
  std::vector<std::string> named_types;
};

class Heaps {
 public:
  Heaps(VmService& vm, const Project& project, Journal& journal) : vm_(vm), project_(project), journal_(journal) {}

  /// If its heap is new, counts what is there and starts to trace.
  void enter(const Isolate& isolate);
  void count(const Isolate& isolate, bool collects);
  /// Forgets the heaps that have no isolate left.
  void keep_those_of(const std::list<Isolate>& isolates);

  /// False if the VM refuses. It holds for later heaps too.
  bool set_traced(const Isolate& isolate, std::uint32_t type, bool is_traced);
  /// Returns the calls, since an isolate that is busy acts on them only later.
  std::vector<std::int64_t> stop_tracing(const Isolate& isolate);
  [[nodiscard]] bool traces_any() const;

  std::uint32_t type_of(HeapClass& of);
  /// A trace has no size, so this is that of the class's objects.
  std::int64_t instance_bytes(const Isolate& isolate, HeapClass& of);

  Tracing tracing;
  std::map<std::string, Heap> by_group;

 private:
  void trace_wanted(const Isolate& isolate, const std::vector<HeapClass*>& classes);
  bool trace(const Isolate& isolate, const std::vector<HeapClass*>& classes, bool is_traced);
  void check_named_types(const Isolate& isolate);
  std::int64_t bytes_by_fields(const Isolate& isolate, std::string class_id);

  using ClassName = std::pair<std::string, std::string>;  ///< With its library first.

  VmService& vm_;
  const Project& project_;
  Journal& journal_;
  std::map<ClassName, std::uint32_t> types_;
  std::map<ClassName, bool> choices_;
};

}  // namespace heaplight::runners::dart
