#include "runners/dart/service/instances.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "protocol/error.h"
#include "protocol/percent_coding.h"
#include "runners/json/fields.h"
#include "runners/text/words.h"

namespace heaplight::runners::dart {
namespace {

using messages::Member;
using messages::Retainer;
using messages::Value;

constexpr std::int64_t most_instances = 10'000;
constexpr std::size_t most_members = 200;
constexpr std::size_t longest_path = 100;
/// When a zone is full, its oldest ids expire.
constexpr int ids_per_zone = 100'000;

/// As a program spells it, not as the VM implements it.
std::string type_of(const Json& object) {
  static const std::map<std::string, std::string> by_kind{
      {"Null", ""},     {"Bool", "bool"}, {"Int", "int"}, {"Double", "double"}, {"String", "String"},
      {"List", "List"}, {"Map", "Map"},   {"Set", "Set"}, {"Record", "Record"}, {"Closure", "Closure"}};
  std::string kind = text_field(object, "kind");
  if (const auto known = by_kind.find(kind); known != by_kind.end()) return known->second;
  if (kind.ends_with("List")) return kind;
  const std::string type = text_field(object, "type");
  if (type == "Sentinel") return "";
  // The VM's own objects, such as a static field or the context of a closure.
  if (!type.ends_with("Instance")) return type.substr(type.starts_with('@') ? 1 : 0);
  return text_field(field(object, "class"), "name");
}

bool is_collection(const Json& object) {
  const std::string kind = text_field(object, "kind");
  return kind.ends_with("List") || kind == "Map" || kind == "Set";
}

std::string text_of(const Json& object) {
  if (is_collection(object)) return fmt::format("length {}", integer_field(object, "length"));
  if (object.contains("closureFunction")) return text_field(field(object, "closureFunction"), "name");
  if (!object.contains("valueAsString")) return text_field(object, "name");
  std::string text = text_field(object, "valueAsString");
  if (text_field(object, "kind") != "String") return text;
  return fmt::format("'{}{}'", text, field(object, "valueAsStringIsTruncated") == true ? "…" : "");
}

/// These are not objects of the heap, or the same one everywhere.
bool is_plain(const Json& object) {
  const std::string kind = text_field(object, "kind");
  return kind == "Null" || kind == "Bool" || kind == "Int" || kind == "Double";
}

/// A field's name, or the position of an element or of a record's field.
std::string name_of(const Json& name, fmt::format_string<std::int64_t> position) {
  if (name.is_number_integer()) return fmt::format(position, name.get<std::int64_t>());
  return name.is_string() ? name.get<std::string>() : "";
}

std::string key_name(const Json& key) {
  return fmt::format("[{}]", key.contains("valueAsString") ? text_of(key) : type_of(key));
}

/// The reply of one isolate to one question.
class ObjectReader {
 public:
  ObjectReader(std::uint64_t releases, const std::string& isolate)
      : prefix_(fmt::format("{} {} ", releases, isolate)) {}

  [[nodiscard]] Value value_of(const Json& object) const {
    Value value{.type = type_of(object), .text = text_of(object)};
    const std::string id = text_field(object, "id");
    if (id.starts_with("objects/") && !is_plain(object)) value.id = prefix_ + id;
    return value;
  }

  [[nodiscard]] std::vector<Member> members_of(const Json& object) const {
    std::vector<Member> members;
    if (!is_collection(object)) {
      for (const Json& each : field(object, "fields")) {
        members.push_back({name_of(field(each, "name"), "${}"), value_of(field(each, "value"))});
      }
    }
    const auto add_numbered = [&](const Json& element) {
      members.push_back({fmt::format("[{}]", members.size()), value_of(element)});
    };
    std::ranges::for_each(field(object, "elements"), add_numbered);
    for (const Json& variable : field(object, "variables")) add_numbered(field(variable, "value"));
    for (const Json& entry : field(object, "associations")) {
      const Json& key = field(entry, "key");
      if (!key.contains("valueAsString")) members.push_back({"key", value_of(key)});
      members.push_back({key_name(key), value_of(field(entry, "value"))});
    }
    for (const auto& [key, name] :
         {std::pair{"closureReceiver", "this"}, {"closureContext", "captured"}, {"parent", "outer"}}) {
      const Json& held = field(object, key);
      if (held.is_object() && !is_plain(held)) members.push_back({name, value_of(held)});
    }
    return members;
  }

  [[nodiscard]] Retainer retainer_of(const Json& step) const {
    const Json& key = field(step, "parentMapKey");
    return {.holder = value_of(field(step, "value")),
            .through = key.is_object() ? key_name(key) : name_of(field(step, "parentField"), "[{}]")};
  }

 private:
  std::string prefix_;
};

UserError expired() {
  return {"That object is no longer at hand: a snapshot or a collection lets go of the objects that were listed.",
          "List the class's instances again."};
}

/// Where a static field, a closure's function or the class of an object is declared.
const Json& declaration_of(const Json& object) {
  for (const Json* declared : {&object, &field(object, "closureFunction"), &field(object, "class")}) {
    if (declared->contains("location")) return field(*declared, "location");
  }
  return field(object, "location");
}

}  // namespace

Json Inspector::ask(const std::string& isolate, const char* method, Json params) {
  constexpr int no_such_method = -32601;
  if (!zones_.contains(isolate)) {
    try {
      const Json zone = vm_.call("createIdZone", {{"isolateId", isolate},
                                                  {"backingBufferKind", "Ring"},
                                                  {"idAssignmentPolicy", "AlwaysAllocate"},
                                                  {"capacity", ids_per_zone}});
      zones_[isolate] = text_field(zone, "id");
    } catch (const ServiceError& error) {
      if (error.code != no_such_method) throw;
      throw UserError("This VM cannot show an object without keeping it alive.", "Use Dart 3.6 or later.");
    }
  }
  params["isolateId"] = isolate;
  params["idZoneId"] = zones_[isolate];
  return vm_.call(method, params);
}

void Inspector::release() {
  ++releases_;
  // An isolate takes its messages in order, so this is done before whatever it is asked next.
  for (const auto& [isolate, zone] : std::exchange(zones_, {})) {
    vm_.tell("deleteIdZone", {{"isolateId", isolate}, {"idZoneId", zone}});
  }
}

messages::InstanceList Inspector::instances_of(std::span<const IsolateClass> classes, std::int64_t limit) {
  release();
  messages::InstanceList list;
  for (const auto& [isolate, id] : classes) {
    const std::int64_t room = std::clamp<std::int64_t>(limit, 0, most_instances) - std::ssize(list.instances);
    const Json found = ask(isolate, "getInstances", {{"objectId", id}, {"limit", std::max<std::int64_t>(room, 0)}});
    list.count += std::clamp<std::int64_t>(integer_field(found, "totalCount"), 0, std::int64_t{1} << 48);
    const ObjectReader reader(releases_, isolate);
    for (const Json& object : field(found, "instances")) list.instances.push_back(reader.value_of(object));
  }
  return list;
}

messages::Instance Inspector::describe(const std::string& id) {
  const std::vector<std::string> parts = split(id, " ");
  if (parts.size() != 3 || parts[0] != std::to_string(releases_) || !zones_.contains(parts[1])) throw expired();
  const std::string& isolate = parts[1];
  Json object;
  Json path;
  try {
    object = ask(isolate, "getObject", {{"objectId", parts[2]}, {"offset", 0}, {"count", most_members}});
    path = ask(isolate, "getRetainingPath", {{"targetId", parts[2]}, {"limit", longest_path + 1}});
  } catch (const ServiceError&) {
    throw expired();
  }

  const ObjectReader reader(releases_, isolate);
  messages::Instance instance{.value = reader.value_of(object), .members = reader.members_of(object)};
  instance.value.id = id;
  if (object.contains("size")) instance.bytes = integer_field(object, "size");
  instance.member_count =
      std::max(std::ssize(instance.members), is_collection(object) ? integer_field(object, "length") : 0);

  // The path starts with the object itself, and is empty if only its id keeps that alive.
  const Json& steps = field(path, "elements");
  if (!steps.is_array() || steps.empty()) return instance;
  instance.root = text_field(path, "gcRootType");
  instance.path_length = std::max<std::int64_t>(integer_field(path, "length"), std::ssize(steps)) - 1;
  for (auto step = std::next(steps.begin()); step != steps.end(); ++step) {
    Retainer& retainer = instance.retaining_path.emplace_back(reader.retainer_of(*step));
    const Json& holder = field(*step, "value");
    retainer.source = source_of(isolate, declaration_of(holder));
    const std::string type = text_field(field(holder, "class"), "id");
    if (!retainer.source || retainer.through.empty() || type.empty()) continue;
    // An inherited field is not among these, and stays with the class.
    const Json declared = ask(isolate, "getObject", {{"objectId", type}});
    for (const Json& member : field(declared, "fields")) {
      if (text_field(member, "name") == retainer.through) retainer.source = source_of(isolate, declaration_of(member));
    }
  }
  return instance;
}

/// The SDK's own classes have none: they are not where a leak is mended.
std::optional<messages::SourceLine> Inspector::source_of(const std::string& isolate, const Json& location) {
  constexpr std::string_view file_scheme = "file://";
  std::string uri = text_field(field(location, "script"), "uri");
  if (uri.starts_with("package:")) {
    const Json resolved = vm_.call("lookupResolvedPackageUris", {{"isolateId", isolate}, {"uris", Json::array({uri})}});
    const Json& uris = field(resolved, "uris");
    if (uris.is_array() && !uris.empty() && uris.front().is_string()) uri = uris.front();
  }
  const std::int64_t line = integer_field(location, "line");
  if (!uri.starts_with(file_scheme) || line <= 0) return std::nullopt;
  return messages::SourceLine{percent_decoded(std::string_view(uri).substr(file_scheme.size())), line};
}

}  // namespace heaplight::runners::dart
