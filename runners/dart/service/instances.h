// Asks a VM about its live objects. Its methods throw as VmService::call does.
//
// The VM keeps an object alive for as long as it has an id, so looking would change what there is to see. The ids are
// therefore in zones of our own, and `release` lets go of them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "protocol/generated/messages.h"
#include "runners/dart/service/vm_service.h"

namespace heaplight::runners::dart {

/// A class as one isolate knows it, by the service's ids.
struct IsolateClass {
  std::string isolate;
  std::string id;
};

class Inspector {
 public:
  explicit Inspector(VmService& vm) : vm_(vm) {}

  /// Isolates of one group share a heap, so give one of each group. It releases first. Throws UserError if the VM is
  /// too old.
  messages::InstanceList instances_of(std::span<const IsolateClass> classes, std::int64_t limit);

  /// `id` is from a Value that this gave. Throws UserError if it has been released.
  messages::Instance describe(const std::string& id);

  /// Call it before each census and each forced collection, and before leaving the VM. It waits for no isolate.
  void release();

 private:
  Json ask(const std::string& isolate, const char* method, Json params);
  std::optional<messages::SourceLine> source_of(const std::string& isolate, const Json& location);

  VmService& vm_;
  std::map<std::string, std::string> zones_;  ///< By isolate.
  /// Part of each id, since the VM hands the same ones out again.
  std::uint64_t releases_ = 0;
};

}  // namespace heaplight::runners::dart
