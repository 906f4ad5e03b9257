// Asks a VM about its live objects. Both functions throw as VmService::call does.
#pragma once

#include <cstdint>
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

/// Isolates of one group share a heap, so give one of each group.
messages::InstanceList instances_of(std::span<const IsolateClass> classes, std::int64_t limit, VmService& vm);

/// `id` is from a Value that one of these two gave. Throws UserError if the object is gone.
messages::Instance describe_instance(const std::string& id, VmService& vm);

}  // namespace heaplight::runners::dart
