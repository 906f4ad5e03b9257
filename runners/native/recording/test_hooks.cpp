#include "runners/native/recording/test_hooks.h"

#include <array>
#include <map>
#include <set>
#include <string_view>

#include "runners/text/words.h"

namespace heaplight::runners::native {
namespace {

using Framework = agent::TestOrder::Framework;
using Kind = agent::TestHook::Kind;

/// The names are the starts of mangled ones.
struct Place {
  Framework framework;
  Kind kind;
  std::string_view table;
  std::string_view method = {};
  std::string_view table_part = {};  ///< What the table's name must hold besides.
};

constexpr std::string_view doctest_console = "_ZTVN7doctest12_GLOBAL__N_115ConsoleReporterE";

constexpr std::array places{
    Place{Framework::gtest, Kind::gtest_factory, "_ZTVN7testing8internal15TestFactoryImplI"},
    Place{Framework::gtest, Kind::gtest_factory, "_ZTVN7testing8internal24ParameterizedTestFactoryI"},
    Place{Framework::gtest, Kind::gtest_factory, "_ZTVZN7testing12RegisterTestI", {}, "11FactoryImpl"},
    Place{Framework::catch2, Kind::catch2_function, "_ZTVN5Catch21TestInvokerAsFunctionE"},
    Place{Framework::catch2, Kind::catch2_function, "_ZTVN5Catch12_GLOBAL__N_121TestInvokerAsFunctionE"},
    Place{Framework::catch2, Kind::catch2_method, "_ZTVN5Catch19TestInvokerAsMethodI"},
    Place{Framework::catch2, Kind::catch2_fixture, "_ZTVN5Catch18TestInvokerFixtureI"},
    Place{Framework::catch2, Kind::catch2_registry, "_ZTVN5Catch12TestRegistryE",
          "_ZNK5Catch12TestRegistry17getAllTestsSortedE"},
    Place{Framework::catch2, Kind::catch2_test_end, "_ZTVN5Catch15ConsoleReporterE",
          "_ZN5Catch15ConsoleReporter13testCaseEndedE"},
    Place{Framework::doctest, Kind::doctest_test_start, doctest_console,
          "_ZN7doctest12_GLOBAL__N_115ConsoleReporter15test_case_startE"},
    Place{Framework::doctest, Kind::doctest_test_end, doctest_console,
          "_ZN7doctest12_GLOBAL__N_115ConsoleReporter13test_case_endE"},
};

struct Found {
  std::map<std::uint64_t, std::uint64_t> table_sizes;
  /// The parts that an optimizer split off have the name too, but are in no table.
  std::set<std::uint64_t> methods;
};

}  // namespace

std::vector<agent::TestHook> test_hooks_in(const LoadedBinary& loaded, Framework framework) {
  std::map<const Place*, Found> found;
  loaded.binary->for_each_symbol([&](const ElfSymbol& symbol) {
    if (!symbol.is_defined) return;
    const std::uint64_t address = loaded.load_bias + symbol.address;
    for (const Place& place : places) {
      if (place.framework != framework) continue;
      if (symbol.name.starts_with(place.table) && contains(symbol.name, place.table_part)) {
        found[&place].table_sizes[address] = symbol.size;
      }
      if (!place.method.empty() && symbol.name.starts_with(place.method)) found[&place].methods.insert(address);
    }
  });

  std::vector<agent::TestHook> hooks;
  for (auto& [place, symbols] : found) {
    if (place->method.empty()) symbols.methods = {0};
    for (const auto& [table, size] : symbols.table_sizes) {
      for (const std::uint64_t method : symbols.methods) hooks.push_back({place->kind, table, size, method});
    }
  }
  return hooks;
}

}  // namespace heaplight::runners::native
