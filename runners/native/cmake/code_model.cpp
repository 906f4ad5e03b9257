#include "runners/native/cmake/code_model.h"

#include <sys/stat.h>

#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::native::cmake {
namespace {

using nlohmann::json;
using Time = std::pair<time_t, long>;

constexpr const char* api_folder = ".cmake/api/v1";
constexpr const char* client = "client-heaplight";
constexpr const char* model_query = "codemodel-v2";
constexpr const char* inputs_query = "cmakeFiles-v1";

/// A missing file counts as changed last of all.
Time time_of(const fs::path& path, timespec stat::* which) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {std::numeric_limits<time_t>::max(), 0};
  return {(status.*which).tv_sec, (status.*which).tv_nsec};
}

Time modified(const fs::path& path) { return time_of(path, &stat::st_mtim); }

fs::path latest_index(const fs::path& build) {
  fs::path latest;
  for (const fs::path& entry : entries_of(build / api_folder / "reply")) {
    if (entry.filename().native().starts_with("index-")) latest = entry;
  }
  return latest;
}

json read_json(const fs::path& file) { return json::parse(read_text(file).value_or("")); }

std::string text_at(const json& object, const char* key) { return object.at(key).get<std::string>(); }

const json& part_at(const json& object, const char* key) {
  static const json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::string joined(const json& fragments) {
  std::string text;
  for (const json& fragment : fragments) text += text_at(fragment, "fragment") + ' ';
  return text;
}

Target::Kind kind_of(const std::string& type) {
  if (type == "EXECUTABLE") return Target::Kind::executable;
  if (type == "STATIC_LIBRARY" || type == "SHARED_LIBRARY") return Target::Kind::library;
  return type == "OBJECT_LIBRARY" ? Target::Kind::objects : Target::Kind::other;
}

Target parse_target(const json& fields, const fs::path& source_root, const fs::path& build_root,
                    const std::map<std::string, std::size_t>& indexes) {
  Target target{.id = text_at(fields, "id"), .name = text_at(fields, "name"), .kind = kind_of(text_at(fields, "type"))};
  target.binary_folder = tidy(build_root / text_at(fields.at("paths"), "build"));
  if (const json& artifacts = part_at(fields, "artifacts"); !artifacts.empty()) {
    target.artifact = tidy(build_root / text_at(artifacts.front(), "path"));
  }
  target.link_flags = joined(part_at(part_at(fields, "link"), "commandFragments"));
  for (const json& dependency : part_at(fields, "dependencies")) {
    if (const auto found = indexes.find(text_at(dependency, "id")); found != indexes.end())
      target.dependencies.push_back(found->second);
  }

  for (const json& group : part_at(fields, "compileGroups")) {
    CompileGroup& added = target.groups.emplace_back();
    added.flags = joined(part_at(group, "compileCommandFragments"));
    for (const json& include : part_at(group, "includes")) added.include_folders.emplace_back(text_at(include, "path"));
  }
  for (const json& source : part_at(fields, "sources")) {
    const json& group = part_at(source, "compileGroupIndex");
    auto& list = group.is_null() ? target.other_sources : target.groups.at(group.get<std::size_t>()).sources;
    list.push_back(source_root / text_at(source, "path"));
  }
  return target;
}

/// What CMake answered when it last generated a build.
struct Reply {
  fs::path index;
  Time generated;
  std::vector<fs::path> inputs;
  CodeModel model;

  [[nodiscard]] bool is_current(const fs::path& build) const {
    return modified(build / "CMakeCache.txt") <= generated &&
           std::ranges::none_of(inputs, [&](const fs::path& input) { return modified(input) > generated; });
  }
};

Reply parse_reply(const fs::path& index) {
  // The files of one reply refer to each other by name.
  const auto follow = [&](const json& reference) {
    return read_json(index.parent_path() / text_at(reference, "jsonFile"));
  };
  Reply reply{index, modified(index)};
  const json answers = read_json(index).at("reply").at(client);
  const json fields = follow(answers.at(model_query));
  CodeModel& model = reply.model;
  model.source_folder = text_at(fields.at("paths"), "source");
  const fs::path build_root = text_at(fields.at("paths"), "build");
  for (const json& configuration : fields.at("configurations")) {
    Configuration& added = model.configurations.emplace_back();
    added.name = text_at(configuration, "name");
    std::map<std::string, std::size_t> indexes;
    for (const json& target : configuration.at("targets")) indexes.emplace(text_at(target, "id"), indexes.size());
    for (const json& target : configuration.at("targets"))
      added.targets.push_back(parse_target(follow(target), model.source_folder, build_root, indexes));
  }

  const json files = follow(answers.at(inputs_query));
  for (const json& input : files.at("inputs")) {
    if (input.value("isGenerated", false)) continue;
    reply.inputs.push_back(model.source_folder / text_at(input, "path"));
    if (!input.value("isCMake", false)) model.list_files.push_back(reply.inputs.back());
  }
  return reply;
}

/// CMake writes a new index whenever it generates, so a process need parse each reply only once.
std::shared_ptr<const Reply> read_reply(const fs::path& build) {
  static std::mutex mutex;
  static std::map<fs::path, std::shared_ptr<const Reply>> replies;
  const fs::path index = latest_index(build);
  const std::scoped_lock lock(mutex);
  auto& reply = replies[build];
  if (reply && reply->index == index && reply->generated == modified(index)) return reply;
  try {
    reply = std::make_shared<const Reply>(parse_reply(index));
  } catch (const json::exception&) {
    reply = nullptr;
  } catch (const std::out_of_range&) {
    reply = nullptr;
  }
  return reply;
}

}  // namespace

void add_query(const fs::path& build) {
  for (const char* query : {model_query, inputs_query}) {
    const fs::path file = build / api_folder / "query" / client / query;
    if (!is_file(file)) write_text(file, "");
  }
}

std::vector<const Target*> closure_of(const Target& target, const Configuration& configuration) {
  std::vector<const Target*> closure = {&target};
  std::set<const Target*> seen = {&target};
  for (std::size_t next = 0; next < closure.size(); ++next) {
    for (const std::size_t index : closure[next]->dependencies) {
      const Target* dependency = &configuration.targets[index];
      if (seen.insert(dependency).second) closure.push_back(dependency);
    }
  }
  return closure;
}

std::shared_ptr<const CodeModel> read_current_model(const fs::path& build) {
  const auto reply = read_reply(build);
  if (!reply || !reply->is_current(build)) return nullptr;
  return {reply, &reply->model};
}

std::shared_ptr<const CodeModel> read_model(const fs::path& build) {
  const auto reply = read_reply(build);
  if (!reply) return nullptr;
  return {reply, &reply->model};
}

bool may_be_new_to(const fs::path& build, const fs::path& file) {
  // A folder's status changes when it gains an entry, and when it is moved.
  return time_of(file.parent_path(), &stat::st_ctim) >= modified(latest_index(build));
}

}  // namespace heaplight::runners::native::cmake
