// What a project holds, and what its build and its test framework write.
#include <algorithm>
#include <tuple>

#include "daemon/workspace/budgets/budget_settings.h"
#include "daemon/workspace/budgets/budget_update.h"
#include "daemon/workspace/settings.h"
#include "daemon/workspace/settings/launches.h"
#include "runners/dart/building/compile_error.h"
#include "runners/dart/building/packages.h"
#include "runners/dotnet/building/build_errors.h"
#include "runners/dotnet/building/report.h"
#include "runners/dotnet/launching/launch_settings.h"
#include "runners/dotnet/metadata/assembly.h"
#include "runners/dotnet/testing/run_settings.h"
#include "runners/go/analysis/escape_report.h"
#include "runners/go/verdict.h"
#include "runners/native/builds/dependency_records.h"
#include "runners/native/builds/first_error.h"
#include "runners/native/catch2/catch2.h"
#include "runners/native/cmake/cache.h"
#include "runners/native/cmake/flags.h"
#include "runners/native/cmake/list_file.h"
#include "runners/native/cmake/presets.h"
#include "runners/native/doctest/doctest.h"
#include "runners/native/gtest/report.h"
#include "tests/fuzz/target.h"

namespace heaplight::fuzz {

bool settings(std::string_view bytes) {
  const std::filesystem::path file = as_file("settings/heaplight.toml", bytes);
  const std::filesystem::path source = file.parent_path() / "cart_test.cpp";
  is_accepted([&] { workspace::read_settings(file); });
  is_accepted([&] { workspace::configured({.file = source, .name = "Cart.Adds"}, {}); });
  std::string updated;
  if (!is_accepted([&] {
        const std::vector<messages::MetricTotal> totals{{"alloc_space", "", "bytes", 1234},
                                                        {"alloc_objects", "", "count", 5}};
        updated = workspace::with_measured_budgets(file, bytes, {{"Cart.Adds", source, totals}});
      })) {
    return false;
  }
  require(is_accepted([&] { workspace::parse_budgets(file, updated); }), "updated budgets can be read");
  return true;
}

bool json_files(std::string_view bytes) {
  const std::filesystem::path project = as_file("json/CMakePresets.json", bytes).parent_path();
  const std::filesystem::path file = as_file("json/Properties/launchSettings.json", bytes);
  is_accepted([&] { runners::dotnet::read_launch_profile(project / "Shop.csproj", ""); });
  is_accepted([&] { runners::dart::packages_for(project, file); });
  const bool is_report = runners::native::gtest::parse_report(bytes).has_value();
  return !runners::native::cmake::read_presets(project).empty() || is_report;
}

bool xml_files(std::string_view bytes) {
  namespace native = runners::native;
  bool is_listing = false;
  for (const native::Framework* framework :
       {&native::catch2::version_2(), &native::catch2::version_3(), &native::doctest::framework()}) {
    is_listing |= framework->read_listing(bytes, {.output = std::string(bytes)}).has_value();
  }
  const std::filesystem::path file = as_file("xml/.runsettings", bytes);
  return is_accepted([&] { runners::dotnet::read_run_settings(file, {"NUnit.DefaultTimeout=5"}); }) || is_listing;
}

bool build_output(std::string_view bytes) {
  namespace native = runners::native;
  const std::filesystem::path folder = "/no/such/folder";
  const std::string error = native::first_error(bytes, folder);
  require(error.find('\n') == std::string::npos, "a build's first error is one line");
  native::files_named_in(bytes, folder);
  native::cmake::parse_list_file(bytes);
  native::cmake::likely_fitness(native::cmake::parse_cache(bytes));
  native::cmake::without_stripping(bytes);
  native::make_dependencies(bytes);
  native::ninja_dependencies(bytes, [](std::string_view /*output*/) { return true; });

  runners::go::read_escapes(bytes);
  runners::go::without_report(bytes);
  runners::go::TestOutput output("TestCart/empty");
  output.read(bytes);
  std::ignore = output.judge({});

  runners::dotnet::parse_report(bytes);
  runners::dotnet::build_error(folder / "Shop.csproj", {.output = std::string(bytes)});
  const runners::dart::Target target{.script = folder / "a_test.dart"};
  runners::dart::compile_error(runners::dart::with_absolute_paths(bytes, target), target, folder / "agent");
  return !error.empty();
}

/// The bytes are an assembly and then its PDB, which starts with the second signature of metadata.
bool assembly(std::string_view bytes) {
  using runners::dotnet::Token;
  const std::size_t pdb = std::min(bytes.find("BSJB", bytes.find("BSJB") + 1), bytes.size());
  as_file("Specimen.pdb", bytes.substr(pdb));
  const auto opened = runners::dotnet::Assembly::open(as_file("Specimen.dll", bytes.substr(0, pdb)));
  if (!opened) return false;
  std::ignore = std::tuple(opened->version_id(), opened->references(), opened->target_framework(),
                           opened->is_optimized(), opened->source_files(), opened->find_type("Shop.Cart`1"));
  const std::vector<std::string> arguments{"int"};
  bool has_names = false;
  for (std::uint32_t row = 1; row <= 24; ++row) {
    const Token method{0x0600'0000 + row};
    std::ignore = std::tuple(opened->type_name(Token{0x0200'0000 + row}, arguments), opened->position_at(method, 9));
    has_names |= opened->method_name(method).has_value();
  }
  return has_names;
}

}  // namespace heaplight::fuzz
