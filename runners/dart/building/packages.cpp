#include "runners/dart/building/packages.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "protocol/error.h"
#include "protocol/percent_coding.h"
#include "protocol/text.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::dart {
namespace {

fs::path nearest_file(const fs::path& start, const fs::path& name) {
  for (const fs::path& folder : folders_from(start)) {
    if (is_file(folder / name)) return folder / name;
  }
  return {};
}

}  // namespace

Packages packages_for(const fs::path& folder, const fs::path& config) {
  Packages packages{.folder = nearest_file(folder, "pubspec.yaml").parent_path(),
                    .config = config.empty() ? nearest_file(folder, ".dart_tool/package_config.json") : config};
  if (packages.config.empty()) return packages;
  try {
    const auto json = nlohmann::json::parse(read_text(packages.config).value_or(""));
    for (const nlohmann::json& package : json.at("packages")) {
      const std::string uri = package.at("rootUri");
      constexpr std::string_view scheme = "file://";
      const std::string path = percent_decoded(uri.substr(uri.starts_with(scheme) ? scheme.size() : 0));
      packages.roots[package.at("name")] = (packages.config.parent_path() / path).lexically_normal();
    }
  } catch (const nlohmann::json::exception&) {
    throw UserError(fmt::format("{} cannot be read as a list of packages.", packages.config.string()),
                    pub_get_step(packages));
  }
  return packages;
}

std::string package_name(const fs::path& folder) {
  for (const std::string& line : split(decode_text(read_text(folder / "pubspec.yaml").value_or("")), "\n")) {
    const std::vector<std::string> words = split(line, " \t:'\"#");
    if (line.starts_with("name") && words.size() > 1 && words.front() == "name") return words[1];
  }
  return {};
}

std::string pub_get_step(const Packages& packages) {
  if (packages.folder.empty()) return "Write a pubspec.yaml that names what it needs, and run `dart pub get`.";
  return fmt::format("Run `dart pub get` in {}.", packages.folder.string());
}

}  // namespace heaplight::runners::dart
