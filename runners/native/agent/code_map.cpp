#include "runners/native/agent/code_map.h"

#include <algorithm>
#include <span>
#include <utility>

#include "runners/counting/agent/lock.h"
#include "runners/native/agent/loaded_module.h"

namespace heaplight::agent {

void CodeMap::Index::insert(std::uintptr_t address, CodePoint point) {
  std::size_t slot = spread(address);
  while (entries[slot & mask].address.load(std::memory_order_relaxed) != Entry::empty) ++slot;
  entries[slot & mask].point = point;
  entries[slot & mask].address.store(address, std::memory_order_release);
  ++used;
}

CodeMap::Index* CodeMap::index_with_room() {
  Index* const old = index_.load(std::memory_order_relaxed);
  if (old != nullptr && 2 * old->used < old->mask) return old;

  const std::size_t capacity = old == nullptr ? 1024 : 2 * (old->mask + 1);
  auto* const index = map_pages<Index>(1);
  auto* const entries = map_pages<Entry>(capacity);
  if (index == nullptr || entries == nullptr) {
    unmap_pages(index, 1);
    unmap_pages(entries, capacity);
    return nullptr;
  }
  *index = {capacity - 1, 0, entries};
  if (old != nullptr) {
    for (const Entry& entry : std::span(old->entries, old->mask + 1)) {
      if (entry.address > Entry::forgotten) index->insert(entry.address, entry.point);
    }
  }
  index_.store(index, std::memory_order_release);
  return index;
}

CodePoint CodeMap::learn(std::uintptr_t return_address, const SharedTables& tables) {
  // A call can be its function's last instruction, so the return address itself may be in the next function.
  const std::uintptr_t call = return_address - 1;
  find_module(call, tables);
  const Locked locked(mutex_);
  Index* const index = index_with_room();
  if (index == nullptr) {
    tables.report(shared::Gap::out_of_memory);
    return {};
  }
  if (const Entry* entry = index->find(return_address)) return entry->point;

  const Module* const module = module_at(call);
  const bool in_module = module != nullptr;
  const CodePoint point{tables.claim(tables.locations, tables.header->locations),
                        read_frame_rule(in_module ? module->eh_frame_header : nullptr, call)};
  if (point.location == 0) return {};
  tables.locations[point.location].address = return_address;
  tables.locations[point.location].module = in_module ? module->shared_id : 0;
  index->insert(return_address, point);
  return point;
}

const CodeMap::Module* CodeMap::module_at(std::uintptr_t address) const {
  const Module* const module =
      std::ranges::find_if(modules_, [&](const Module& each) { return each.is_loaded && each.holds(address); });
  return module != modules_.end() ? module : nullptr;
}

void CodeMap::name_callee(std::uintptr_t return_address, std::uintptr_t function, const SharedTables& tables) {
  CodePoint point = find(return_address, tables);
  if (point.location == 0 || tables.locations[point.location].address == function) return;
  find_module(function, tables);
  const Locked locked(mutex_);
  Index* const index = index_with_room();
  const Module* const module = module_at(function);
  point.location = tables.claim(tables.locations, tables.header->locations);
  if (index == nullptr || module == nullptr || point.location == 0) return;

  shared::Location& location = tables.locations[point.location];
  location.address = function;
  location.module = module->shared_id;
  location.is_entry = 1;
  location.role.set(shared::Role::user);
  if (Entry* const old = index->find(return_address)) old->address = Entry::forgotten;
  index->insert(return_address, point);
  ++generation_;
}

void CodeMap::refresh(const SharedTables& tables) {
  struct Visit {
    CodeMap& map;
    const SharedTables& tables;
    bool is_locked = false;
    bool has_changed = false;
  } visit{*this, tables};

  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) {
        auto& [map, shared_tables, is_locked, has_changed] = *static_cast<Visit*>(data);
        if (!is_locked) {
          // The loader's lock comes first: the program may allocate in a callback of its own.
          pthread_mutex_lock(&map.mutex_);
          is_locked = true;
          const std::uint64_t changes = info->dlpi_adds + info->dlpi_subs;
          has_changed = changes != map.loader_changes_;
          if (!has_changed) return 1;
          map.loader_changes_ = changes;
          for (Module& module : map.modules_) module.is_listed = false;
        }
        map.list_module(*info, shared_tables);
        return 0;
      },
      &visit);
  if (!visit.is_locked) return;
  for (Module& module : modules_) {
    if (visit.has_changed && !module.is_listed) forget(module);
  }
  pthread_mutex_unlock(&mutex_);
}

std::uint32_t CodeMap::module_id_at(std::uintptr_t address, const SharedTables& tables) {
  find_module(address, tables);
  const Locked locked(mutex_);
  const Module* const module = module_at(address);
  return module != nullptr ? module->shared_id : 0;
}

void CodeMap::find_module(std::uintptr_t address, const SharedTables& tables) {
  const auto info = find_module_without_lock(address);
  if (!info && !is_generated_code(address)) {
    refresh(tables);
    return;
  }
  const Locked locked(mutex_);
  const Module* const present = info ? list_module(*info, tables) : nullptr;
  // glibc unloads some libraries of its own, without a `dlclose` that we would see.
  for (Module& module : modules_) {
    if (&module != present && module.holds(address)) forget(module);
  }
}

CodeMap::Module* CodeMap::list_module(const dl_phdr_info& info, const SharedTables& tables) {
  const LoadedModule loaded(info);
  const std::uint64_t identity = loaded.identity();
  Module* const known = std::ranges::find(modules_, identity, &Module::identity);
  if (known != modules_.end()) {
    known->is_loaded = known->is_listed = true;
    return known;
  }
  const std::uint32_t id = tables.claim(tables.modules, tables.header->modules);
  if (id != 0) loaded.describe(tables.modules[id]);
  if (modules_.push_back({loaded.start(), loaded.end(), loaded.eh_frame_header(), identity, id, true, true})) {
    return modules_.end() - 1;
  }
  tables.report(shared::Gap::out_of_memory);
  return nullptr;
}

void CodeMap::forget(Module& module) {
  const Index* const index = index_.load(std::memory_order_relaxed);
  if (!std::exchange(module.is_loaded, false) || index == nullptr) return;
  for (Entry& entry : std::span(index->entries, index->mask + 1)) {
    if (module.holds(entry.address - 1)) entry.address = Entry::forgotten;
  }
  ++generation_;
}

}  // namespace heaplight::agent
