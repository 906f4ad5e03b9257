// Labels for what a managed assembly defines. Its names have dots between their parts, as Go's do, but what comes
// first is a namespace, which people leave out. So the module decides how a name is read.
#pragma once

#include <string>
#include <string_view>

#include "daemon/profile/profile.h"

namespace heaplight::profile {

inline constexpr std::string_view box_suffix = " (boxed)";

bool is_assembly(std::string_view module);

/// An assembly's values live within other objects or on the stack, so one that was allocated by itself is a box.
bool is_box(const Type& type);

/// `List<Order>`, `(Order, int?)[]`, `Dictionary<int, string>.Entry`, `Cart.Add.{closure}`
std::string without_namespaces(std::string_view type);

/// With the type that declares it: `Cart<T>.Add`, `Cart.Total.get`.
std::string short_method_name(std::string_view method);

}  // namespace heaplight::profile
