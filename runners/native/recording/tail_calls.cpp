#include "runners/native/recording/tail_calls.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "runners/native/recording/code_roles.h"

namespace heaplight::runners::native {
namespace {

using Path = std::vector<CodeAddress>;

constexpr std::size_t longest_chain = 6;

class Search {
 public:
  /// With no `goal`, the goal is the allocator.
  Search(Binary& binary, const SourceFunction* goal) : binary_(binary), goal_(goal) {}

  Path from(const CallTarget& target) {
    if (is_goal(target) || (target.function != nullptr && is_allocator(*target.function))) return {};
    const auto entry = binary_.entry_of(target);
    if (!entry) return {};
    // Clang describes no jump to `malloc`, but the function was called all the same.
    const Way way = from_entry(*entry);
    return way.is_possible ? way.path : Path{{&binary_, *entry, true}};
  }

 private:
  struct Way {
    bool is_possible = false;
    Path path;
  };

  [[nodiscard]] bool is_goal(const SourceFunction& function) const {
    if (is_allocator(function)) return goal_ == nullptr || is_allocator(*goal_);
    return goal_ != nullptr && function.name.qualified == goal_->name.qualified;
  }
  [[nodiscard]] bool is_goal(const CallTarget& target) const {
    return target.function != nullptr && is_goal(*target.function);
  }

  Way from_entry(std::uint64_t entry) {
    // An alias, or a function that the linker merged with its twin.
    if (is_goal(*binary_.frames_at(entry).front().function)) return {true};
    if (std::ranges::count(visiting_, entry) != 0) return {false};
    if (visiting_.size() == longest_chain) return {true};

    visiting_.push_back(entry);
    Way way;
    for (const CallSite& jump : binary_.tail_calls_from(entry)) {
      Way rest = through(jump.target);
      if (!rest.is_possible) continue;
      if (way.is_possible) {
        way.path = {{&binary_, entry, true}};
        break;
      }
      way = std::move(rest);
      way.path.insert(way.path.begin(), {&binary_, jump.address});
    }
    visiting_.pop_back();
    return way;
  }

  Way through(const CallTarget& target) {
    if (is_goal(target)) return {true};
    if (target.function != nullptr && (is_allocator(*target.function) || is_deallocator(*target.function)))
      return {false};
    if (const auto entry = binary_.entry_of(target)) return from_entry(*entry);
    // A jump through a pointer or into another library can lead anywhere.
    return {true};
  }

  Binary& binary_;
  const SourceFunction* goal_;
  std::vector<std::uint64_t> visiting_;
};

}  // namespace

Path tail_calls_between(const CodeAddress& call, const CodeAddress* next) {
  if (call.binary == nullptr || (next != nullptr && next->binary == nullptr)) return {};
  const CallTarget target = call.is_entry ? CallTarget{.entry = call.address} : call.binary->target_of(call.address);
  if (target.function == nullptr && !target.entry) return {};
  return Search(*call.binary, next != nullptr ? next->binary->frames_at(next->address).front().function : nullptr)
      .from(target);
}

}  // namespace heaplight::runners::native
