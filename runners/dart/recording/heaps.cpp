#include "runners/dart/recording/heaps.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "protocol/run.pb.h"
#include "runners/dart/recording/calls.h"
#include "runners/text/edit_distance.h"

namespace heaplight::runners::dart {
namespace {

Json trace_order(const Isolate& isolate, const HeapClass& of, bool is_traced) {
  return {{"isolateId", isolate.id}, {"classId", of.id}, {"enable", is_traced}};
}

}  // namespace

void Heaps::enter(const Isolate& isolate) {
  const auto [entry, is_new] = by_group.try_emplace(isolate.group, Heap{.thread = isolate.thread});
  if (!is_new) return;
  count(isolate, !tracing.is_shared);
  for (auto& [id, each] : entry->second.classes) each.at_start = each.at_reset = each.live;
  if (isolate.thread == 1) check_named_types(isolate);
}

void Heaps::count(const Isolate& isolate, bool collects) {
  const Json profile = ask_isolate(vm_, isolate.id, "getAllocationProfile", collects ? Json{{"gc", true}} : Json());
  if (profile.is_null()) return;
  auto& classes = by_group[isolate.group].classes;
  for (auto& [id, each] : classes) each.live = {};
  std::vector<HeapClass*> added;
  for (const Json& member : field(profile, "members")) {
    const Json& reference = field(member, "class");
    const auto [entry, is_new] = classes.try_emplace(text_field(reference, "id"));
    HeapClass& each = entry->second;
    if (is_new) {
      each.id = entry->first;
      each.name = text_field(reference, "name");
      each.library = text_field(field(reference, "library"), "uri");
      added.push_back(&each);
    }
    each.live = {amount_field(member, "instancesCurrent"), amount_field(member, "bytesCurrent")};
    if (each.live.objects != 0) each.instance_bytes = each.live.bytes / each.live.objects;
  }
  // After the first time, these come from a hot reload.
  if (!added.empty() && tracing.is_possible) trace_wanted(isolate, added);
}

void Heaps::keep_those_of(const std::list<Isolate>& isolates) {
  std::erase_if(by_group,
                [&](const auto& heap) { return std::ranges::count(isolates, heap.first, &Isolate::group) == 0; });
}

bool Heaps::set_traced(const Isolate& isolate, std::uint32_t type, bool is_traced) {
  if (!tracing.is_possible) return !is_traced;
  for (const auto& [name, each] : types_) {
    if (each == type) choices_[name] = is_traced;
  }
  std::vector<HeapClass*> changed;
  for (auto& [id, each] : by_group[isolate.group].classes) {
    if (each.type == type && each.is_traced != is_traced) changed.push_back(&each);
  }
  return trace(isolate, changed, is_traced);
}

std::vector<std::int64_t> Heaps::stop_tracing(const Isolate& isolate) {
  std::vector<std::int64_t> calls;
  for (auto& [id, each] : by_group[isolate.group].classes) {
    if (std::exchange(each.is_traced, false) && !each.is_traced_by_others) {
      calls.push_back(vm_.send("setTraceClassAllocation", trace_order(isolate, each, false)));
    }
  }
  return calls;
}

bool Heaps::traces_any() const {
  return std::ranges::any_of(by_group, [](const auto& heap) {
    return std::ranges::any_of(heap.second.classes, [](const auto& each) { return each.second.is_traced; });
  });
}

std::uint32_t Heaps::type_of(HeapClass& of) {
  if (of.type != 0) return of.type;
  const auto [entry, is_new] = types_.try_emplace({of.library, of.name});
  if (is_new) {
    records::Type record;
    // They have such names as Field and Context, which a program's classes may have too.
    record.set_name(of.library.empty() ? of.name + " (VM)" : of.name);
    record.set_kind(records::Type::REFERENCE);
    const std::filesystem::path file = file_of(of.library);
    record.set_module(file.empty() ? of.library : file.string());
    entry->second = journal_.definitions.add(std::move(record));
  }
  return of.type = entry->second;
}

std::int64_t Heaps::instance_bytes(const Isolate& isolate, HeapClass& of) {
  const bool may_vary = of.library.empty() || of.library.starts_with("dart:");
  if (may_vary || (of.instance_bytes == 0 && tracing.pointer_bytes != 8)) {
    journal_.note(Notes::Level::info,
                  "Dart does not give the size of an allocation. For the SDK's classes, such as lists and strings, and "
                  "on a VM with short pointers, the allocated bytes are an estimate from the live objects or the "
                  "class's fields.",
                  "Go by the counts of objects there.");
  }
  if (of.instance_bytes == 0) of.instance_bytes = bytes_by_fields(isolate, of.id);
  return of.instance_bytes;
}

void Heaps::trace_wanted(const Isolate& isolate, const std::vector<HeapClass*>& classes) {
  std::set<std::string> libraries, own;
  for (const HeapClass* each : classes) {
    if (!each->library.empty() && !each->library.starts_with("dart:")) libraries.insert(each->library);
  }
  const std::vector<std::string> uris(libraries.begin(), libraries.end());
  const auto files = files_of(uris, isolate.id, vm_);
  for (std::size_t index = 0; index < uris.size(); ++index) {
    if (project_.owns(uris[index], files[index])) own.insert(uris[index]);
  }
  std::vector<HeapClass*> wanted;
  for (HeapClass* each : classes) {
    const auto choice = choices_.find({each->library, each->name});
    const bool is_named = !each->library.empty() && std::ranges::count(tracing.named_types, each->name) != 0;
    if (choice != choices_.end() ? choice->second : is_named || own.contains(each->library)) wanted.push_back(each);
  }
  if (!trace(isolate, wanted, true)) {
    journal_.note(Notes::Level::undercount, "The VM refused to trace some classes, so they show no allocations.",
                  "A VM that runs precompiled code cannot trace. Run a Flutter app in debug mode.");
  }
}

bool Heaps::trace(const Isolate& isolate, const std::vector<HeapClass*>& classes, bool is_traced) {
  // All calls go out at once, since an app has thousands of classes.
  std::vector<std::int64_t> calls;
  if (tracing.is_shared && is_traced) {
    for (const HeapClass* each : classes) {
      calls.push_back(vm_.send("getObject", {{"isolateId", isolate.id}, {"objectId", each->id}}));
    }
    for (std::size_t index = 0; index < classes.size(); ++index) {
      classes[index]->is_traced_by_others = is_set(reply_to(vm_, calls[index]), "traceAllocations");
    }
    calls.clear();
  }
  for (HeapClass* each : classes) {
    each->is_traced = is_traced;
    calls.push_back(
        vm_.send("setTraceClassAllocation", trace_order(isolate, *each, is_traced || each->is_traced_by_others)));
  }
  bool is_done = true;
  for (std::size_t index = 0; index < classes.size(); ++index) {
    if (reply_to(vm_, calls[index]).is_null()) classes[index]->is_traced = is_done = false;
  }
  return is_done;
}

void Heaps::check_named_types(const Isolate& isolate) {
  for (const std::string& name : tracing.named_types) {
    bool is_known = false, is_concrete = false;
    std::string nearest;
    for (const auto& [id, each] : by_group[isolate.group].classes) {
      if (each.library.empty()) continue;
      if (edit_distance(name, each.name) < edit_distance(name, nearest)) nearest = each.name;
      if (each.name != name) continue;
      is_known = true;
      is_concrete = is_concrete || !is_set(ask_isolate(vm_, isolate.id, "getObject", {{"objectId", id}}), "abstract");
    }
    if (!is_known) {
      const bool is_near = !nearest.empty() && edit_distance(name, nearest) <= 2;
      journal_.note(Notes::Level::warning, fmt::format("The program has no class {} to trace.", name),
                    is_near ? fmt::format("Did you mean {}?", nearest) : "Spell it as a snapshot does.");
    } else if (!is_concrete) {
      journal_.note(Notes::Level::warning, fmt::format("{} is abstract, so tracing it shows nothing.", name),
                    "Name the class that a snapshot shows for its objects, such as _GrowableList for a List.");
    }
  }
}

std::int64_t Heaps::bytes_by_fields(const Isolate& isolate, std::string class_id) {
  constexpr std::int64_t header_bytes = 8, alignment = 16;
  std::int64_t slots = 0;
  bool is_generic = false;
  for (std::set<std::string> seen; !class_id.empty() && seen.insert(class_id).second;) {
    const Json described = ask_isolate(vm_, isolate.id, "getObject", {{"objectId", class_id}});
    for (const Json& each : field(described, "fields")) slots += is_set(each, "static") ? 0 : 1;
    is_generic = is_generic || !field(described, "typeParameters").empty();
    class_id = text_field(field(described, "super"), "id");
  }
  // One slot holds all type arguments.
  const std::int64_t bytes = header_bytes + (slots + (is_generic ? 1 : 0)) * tracing.pointer_bytes;
  return (bytes + alignment - 1) / alignment * alignment;
}

}  // namespace heaplight::runners::dart
