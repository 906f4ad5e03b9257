#include "runners/native/cmake/code_model.h"

#include <sys/stat.h>

#include <nlohmann/json.hpp>

#include "runners/native/cmake/paths.h"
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

Target parse_target(const json& fields, const fs::path& source_root, const fs::path& build_root) {
  Target target{.id = text_at(fields, "id"), .name = text_at(fields, "name"), .kind = kind_of(text_at(fields, "type"))};
  target.binary_folder = tidy(build_root / text_at(fields.at("paths"), "build"));
  if (const json& artifacts = part_at(fields, "artifacts"); !artifacts.empty()) {
    target.artifact = tidy(build_root / text_at(artifacts.front(), "path"));
  }
  target.link_flags = joined(part_at(part_at(fields, "link"), "commandFragments"));
  for (const json& dependency : part_at(fields, "dependencies"))
    target.dependency_ids.push_back(text_at(dependency, "id"));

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

/// The files of one reply refer to each other by name.
class Reply {
 public:
  explicit Reply(const fs::path& build)
      : build_(build), index_(latest_index(build)), answers_(read_json(index_).at("reply").at(client)) {}

  [[nodiscard]] bool is_current() const {
    const Time generated = modified(index_);
    const json inputs = follow(answers_.at(inputs_query));
    const fs::path source_root = text_at(inputs.at("paths"), "source");
    const auto has_changed = [&](const json& input) {
      return !input.value("isGenerated", false) && modified(source_root / text_at(input, "path")) > generated;
    };
    return modified(build_ / "CMakeCache.txt") <= generated && std::ranges::none_of(inputs.at("inputs"), has_changed);
  }

  [[nodiscard]] CodeModel model() const {
    const json fields = follow(answers_.at(model_query));
    CodeModel model{.source_folder = text_at(fields.at("paths"), "source")};
    const fs::path build_root = text_at(fields.at("paths"), "build");
    for (const json& configuration : fields.at("configurations")) {
      Configuration& added = model.configurations.emplace_back();
      added.name = text_at(configuration, "name");
      for (const json& target : configuration.at("targets")) {
        added.targets.push_back(parse_target(follow(target), model.source_folder, build_root));
      }
    }
    return model;
  }

 private:
  [[nodiscard]] json follow(const json& reference) const {
    return read_json(index_.parent_path() / text_at(reference, "jsonFile"));
  }

  fs::path build_;
  fs::path index_;
  json answers_;
};

std::optional<CodeModel> read_reply(const fs::path& build, bool must_be_current) {
  try {
    const Reply reply(build);
    if (must_be_current && !reply.is_current()) return std::nullopt;
    return reply.model();
  } catch (const json::exception&) {
    return std::nullopt;
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
}

}  // namespace

void add_query(const fs::path& build) {
  for (const char* query : {model_query, inputs_query}) {
    const fs::path file = build / api_folder / "query" / client / query;
    if (!is_file(file)) write_text(file, "");
  }
}

std::optional<CodeModel> read_current_model(const fs::path& build) { return read_reply(build, true); }

std::optional<CodeModel> read_model(const fs::path& build) { return read_reply(build, false); }

bool may_be_new_to(const fs::path& build, const fs::path& file) {
  // A folder's status changes when it gains an entry, and when it is moved.
  return time_of(file.parent_path(), &stat::st_ctim) >= modified(latest_index(build));
}

}  // namespace heaplight::runners::native::cmake
