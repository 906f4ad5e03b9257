#include "runners/dotnet/agent/code_map.h"

#include "runners/dotnet/agent/native_module.h"
#include "runners/dotnet/agent/prolog.h"

namespace heaplight::agent::dotnet {
namespace {

/// Where a stack seems to end early, or a signal broke into it, the runtime knows better.
FrameRule native_rule_at(std::uintptr_t instruction) {
  const NativeModule module = native_module_at(instruction);
  const auto* const rules = module.segment_of_type(PT_GNU_EH_FRAME);
  if (rules == nullptr) return {FrameKind::unusual};
  const FrameRule rule = read_frame_rule(reinterpret_cast<const std::uint8_t*>(module.start_of(*rules)), instruction);
  const bool starts_threads = module.path.empty() || module.path.find("/libc.so") != std::string_view::npos;
  const bool ends_early = rule.kind == FrameKind::outermost && !starts_threads;
  return ends_early || rule.kind == FrameKind::signal ? FrameRule{FrameKind::unusual} : rule;
}

}  // namespace

CodePoint CodeMap::find(std::uintptr_t return_address) {
  std::unique_lock lock(mutex_);
  if (const auto known = points_.find(return_address); known != points_.end()) return known->second;
  // The code is on this thread's stack, so nobody can unload it meanwhile.
  lock.unlock();

  // The return address itself may be on the next line, or in the next method.
  const std::uintptr_t call = return_address - 1;
  const FunctionId function = runtime_.function_at(call);
  CodePoint point{descriptions_.native_place(), {FrameKind::unusual}};
  if (function == FunctionId::none) {
    point.rule = native_rule_at(call);
  } else {
    const std::uintptr_t start = runtime_.code_start(function, call);
    point.location = descriptions_.place_of(function, start, call);
    if (start != 0) point.rule = rule_from_prolog(reinterpret_cast<const std::uint8_t*>(start));
  }

  lock.lock();
  if (points_.emplace(return_address, point).second) addresses_.emplace(function, return_address);
  return point;
}

bool CodeMap::forget(FunctionId function) {
  const std::scoped_lock lock(mutex_);
  const auto [first, last] = addresses_.equal_range(function);
  for (auto entry = first; entry != last; ++entry) points_.erase(entry->second);
  return addresses_.erase(function) != 0;
}

void CodeMap::forget_all() {
  const std::scoped_lock lock(mutex_);
  points_.clear();
  addresses_.clear();
}

[[gnu::noinline]] CodePoint CodeCache::learn(std::uintptr_t return_address) {
  const CodePoint point = map_.find(return_address);
  if (points_.push_back(point) && !ids_.insert(return_address, static_cast<std::uint32_t>(points_.size()))) clear();
  return point;
}

}  // namespace heaplight::agent::dotnet
