// The architecture, as rules about who includes what.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace heaplight {
namespace {

namespace fs = std::filesystem;
using Prefixes = std::vector<std::string>;

/// What each part may include, besides itself and protocol/. One that ends in a star leaves out the folders below.
const std::map<std::string, Prefixes> allowed_includes = {
    {"protocol/", {}},
    {"runners/", {}},
    {"daemon/profile/", {}},
    {"daemon/views/", {"daemon/profile/"}},
    {"daemon/formats/", {"daemon/profile/"}},
    {"daemon/workspace/",
     {"daemon/profile/", "daemon/views/", "daemon/formats/", "runners/*", "runners/process/", "runners/storage/",
      "runners/text/", "runners/native/symbols/"}},
    {"daemon/web/",
     {"daemon/profile/", "daemon/views/", "daemon/formats/", "daemon/workspace/", "daemon/rpc/server.h"}},
    {"daemon/rpc/",
     {"daemon/profile/", "daemon/views/", "daemon/formats/", "daemon/workspace/", "runners/*", "runners/text/"}},
    {"daemon/cli/",
     {"daemon/profile/", "daemon/views/", "daemon/formats/", "daemon/workspace/", "daemon/rpc/server.h", "daemon/web/",
      "runners/*", "runners/text/"}},
};

bool starts_with_any(const std::string& text, const Prefixes& prefixes) {
  return std::ranges::any_of(prefixes, [&](const std::string& prefix) {
    return text.starts_with(prefix) || text.substr(0, text.rfind('/') + 1) + '*' == prefix;
  });
}

/// `header` keeps its opening quote or bracket.
bool points_the_wrong_way(const std::string& file, const std::string& header) {
  if (!header.starts_with('"')) return false;
  const std::string path = header.substr(1);
  return std::ranges::none_of(allowed_includes, [&](const auto& part) {
    return file.starts_with(part.first) &&
           (starts_with_any(path, {part.first, "protocol/"}) || starts_with_any(path, part.second));
  });
}

/// "runners/go/" for a file of that runtime, which is a folder with a runner in it. Otherwise empty.
std::string runtime_of(const std::string& file) {
  if (!file.starts_with("runners/")) return "";
  const std::string name = *std::next(fs::path(file).begin());
  const std::string folder = "runners/" + name + '/';
  return fs::exists(fs::path(HEAPLIGHT_SOURCE_DIR) / folder / (name + "_runner.h")) ? folder : "";
}

/// Any runner may read ELF files and their symbols.
bool reaches_into_a_runtime(const std::string& file, const std::string& header) {
  const std::string runtime = runtime_of(header.substr(1));
  return !runtime.empty() && !starts_with_any(file, {runtime, "runners/registry.cpp"}) &&
         !header.starts_with("\"runners/native/symbols/");
}

bool brings_input_or_output_to_the_core(const std::string& file, const std::string& header) {
  return starts_with_any(file, {"daemon/profile/", "daemon/views/"}) &&
         starts_with_any(
             header, {"<nlohmann/", "<fstream>", "<iostream>", "<cstdio>", "<unistd.h>", "\"protocol/file.h",
                      "\"protocol/json_binding.h", "\"protocol/generated/messages_json.h", "\"protocol/run_file.h"});
}

bool makes_a_header_heavy(const std::string& file, const std::string& header) {
  return file.ends_with(".h") && starts_with_any(file, {"daemon/", "protocol/"}) &&
         starts_with_any(header, {"<nlohmann/json.hpp>", "<boost/", "<CLI/", "<google/", "\"protocol/run.pb.h"});
}

void check_no_include(bool (*breaks_rule)(const std::string& file, const std::string& header)) {
  const fs::path root = HEAPLIGHT_SOURCE_DIR;
  const std::string directive = "#include ";
  int includes = 0;
  for (const char* folder : {"protocol", "runners", "daemon"}) {
    for (const fs::path& path : fs::recursive_directory_iterator(root / folder)) {
      if (path.extension() != ".h" && path.extension() != ".cpp") continue;
      const std::string file = path.lexically_relative(root);
      std::ifstream source(path);
      for (std::string line; std::getline(source, line);) {
        if (!line.starts_with(directive)) continue;
        ++includes;
        EXPECT_FALSE(breaks_rule(file, line.substr(directive.size()))) << file << ": " << line;
      }
    }
  }
  EXPECT_GT(includes, 0);
}

TEST(Includes, PointOneWay) { check_no_include(points_the_wrong_way); }

TEST(Includes, KeepEachRuntimeInItsFolder) {
  check_no_include(reaches_into_a_runtime);
  EXPECT_TRUE(reaches_into_a_runtime("runners/emitting/a.cpp", R"("runners/go/package.h")"));
  EXPECT_TRUE(reaches_into_a_runtime("runners/dart/a.cpp", R"("runners/go/package.h")"));
}

TEST(Includes, KeepTheModelAndViewsPure) { check_no_include(brings_input_or_output_to_the_core); }

TEST(Includes, KeepHeavyLibrariesOutOfHeaders) { check_no_include(makes_a_header_heavy); }

TEST(Includes, TheRuleCatchesAStepUpwardsAndAnUnlistedPart) {
  EXPECT_TRUE(points_the_wrong_way("runners/native/a.cpp", R"("daemon/profile/profile.h")"));
  EXPECT_TRUE(points_the_wrong_way("daemon/workspace/a.cpp", R"("runners/native/native_runner.h")"));
  EXPECT_TRUE(points_the_wrong_way("daemon/unlisted/a.cpp", R"("protocol/error.h")"));
}

}  // namespace
}  // namespace heaplight
