#include "runners/dotnet/agent/stack_owners.h"

#include <array>
#include <optional>

#include "runners/counting/agent/runner_link.h"

namespace heaplight::agent::dotnet {

StackOwner StackOwners::owner_of(std::uint32_t shared_node) {
  const std::scoped_lock lock(mutex_);
  // The nearest frame of the user or the framework decides.
  std::optional<bool> is_users;
  bool has_library = false, has_framework = false, has_hook = false;
  for (shared::Node node = tables_.nodes[shared_node]; node.parent != 0; node = tables_.nodes[node.parent]) {
    const Role role = role_of(tables_.managed.places[node.location].method);
    if (!is_users && role >= Role::framework) is_users = role != Role::framework;
    has_library = has_library || role == Role::library;
    has_framework = has_framework || role == Role::framework;
    has_hook = has_hook || role == Role::hook;
  }
  // With neither, it is a library going on with what it was asked to do, such as reading a file.
  return {.is_known = true,
          .is_tests = is_users.value_or(has_library),
          .is_background = is_users.value_or(false) && !has_framework,
          .is_in_hook = has_hook};
}

Role StackOwners::role_of(std::uint32_t method) {
  if (method >= roles_.size()) roles_.resize(method + 1);
  if (roles_[method] == Role::unknown) {
    time_.off_the_clock([&] {
      std::array<std::uint64_t, 1> word{};
      roles_[method] = Answer(Topic::role, 0, method).read(word) ? static_cast<Role>(word[0]) : Role::library;
    });
  }
  return roles_[method];
}

}  // namespace heaplight::agent::dotnet
