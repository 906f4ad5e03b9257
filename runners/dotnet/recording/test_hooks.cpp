#include "runners/dotnet/recording/test_hooks.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "runners/dotnet/metadata/assembly.h"
#include "runners/dotnet/recording/code_roles.h"

namespace heaplight::runners::dotnet {
namespace {

using agent::dotnet::TestHook;

struct InheritedType {
  std::string file_name;
  std::vector<DeclaredMethod> methods;
};

/// The test's type, then its bases for as long as their assemblies are beside its own.
std::vector<InheritedType> lineage_of(const TestMethod& test) {
  constexpr std::size_t most_bases = 64;
  std::vector<InheritedType> lineage;
  std::filesystem::path file = test.assembly;
  auto assembly = Assembly::open(file);
  for (std::string name = test.type; assembly && lineage.size() < most_bases;) {
    auto type = assembly->find_type(name);
    if (!type) break;
    lineage.push_back({file.filename(), std::move(type->methods)});
    name = type->base_type;
    if (type->base_assembly.empty()) continue;
    if (origin_of(type->base_assembly + ".dll", true) != Origin::user || name == "System.Object") break;
    assembly = Assembly::open(file.replace_filename(type->base_assembly + ".dll"));
  }
  return lineage;
}

/// Also as an explicit implementation: "System.IDisposable.Dispose".
bool is_called(const DeclaredMethod& method, std::string_view name) {
  return !method.is_static && std::string_view(method.name).substr(method.name.rfind('.') + 1) == name;
}

std::optional<TestHook::Kind> fixture_kind_of(const DeclaredMethod& method) {
  const auto has = [&](std::string_view attribute) { return std::ranges::count(method.attributes, attribute) != 0; };
  if (is_called(method, "InitializeAsync") || has("NUnit.Framework.SetUpAttribute") ||
      has("Microsoft.VisualStudio.TestTools.UnitTesting.TestInitializeAttribute")) {
    return TestHook::Kind::set_up;
  }
  if (is_called(method, "Dispose") || is_called(method, "DisposeAsync") || has("NUnit.Framework.TearDownAttribute") ||
      has("Microsoft.VisualStudio.TestTools.UnitTesting.TestCleanupAttribute")) {
    return TestHook::Kind::tear_down;
  }
  return std::nullopt;
}

/// Tells a test from an overload that only helps it.
bool is_marked(const DeclaredMethod& method) {
  return std::ranges::any_of(method.attributes, [](const std::string& each) { return !each.starts_with("System."); });
}

}  // namespace

TestHooks hooks_of(const TestMethod& test) {
  const std::vector<InheritedType> lineage = lineage_of(test);
  // By name, since an override need not repeat the attribute.
  std::map<std::string, TestHook::Kind> kinds;
  for (const InheritedType& type : lineage) {
    for (const DeclaredMethod& method : type.methods) {
      if (const auto kind = fixture_kind_of(method)) kinds.emplace(method.name, *kind);
    }
  }
  kinds[test.method] = TestHook::Kind::test;
  const bool has_tear_down =
      std::ranges::any_of(kinds, [](const auto& entry) { return entry.second == TestHook::Kind::tear_down; });

  TestHooks hooks;
  kinds[".ctor"] = TestHook::Kind::set_up;
  for (const InheritedType& type : lineage) {
    const bool has_marked_test = std::ranges::any_of(
        type.methods, [&](const DeclaredMethod& method) { return method.name == test.method && is_marked(method); });
    for (const DeclaredMethod& method : type.methods) {
      const auto kind = kinds.find(method.name);
      if (kind == kinds.end()) continue;
      const bool is_test = kind->second == TestHook::Kind::test;
      if (is_test && has_marked_test && !is_marked(method)) continue;
      const bool is_followed = is_test ? has_tear_down : kind->second == TestHook::Kind::set_up;
      hooks[type.file_name].push_back({kind->second, static_cast<std::uint64_t>(method.token),
                                       method.async_body != Token::none ? 1U : 0U, is_followed ? 1U : 0U});
    }
    // Those of the bases run within this one.
    kinds.erase(".ctor");
  }
  return hooks;
}

}  // namespace heaplight::runners::dotnet
