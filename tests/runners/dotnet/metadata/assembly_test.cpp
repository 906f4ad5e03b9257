#include "runners/dotnet/metadata/assembly.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/runners/dotnet/metadata/specimen.h"
#include "tests/support/tools.h"

namespace heaplight::runners::dotnet {
namespace {

DeclaredMethod declared(const Assembly& assembly, std::string_view type, std::string_view name) {
  const std::vector<DeclaredMethod> methods = assembly.find_type(type).value().methods;
  return methods.at(std::ranges::find(methods, name, &DeclaredMethod::name) - methods.begin());
}

TEST(DotnetAssembly, SaysHowItWasBuilt) {
  REQUIRE_TOOL("dotnet");
  const auto release = Assembly::open(specimen("Release"));
  const auto debug = Assembly::open(specimen("Debug"));
  ASSERT_TRUE(release && debug);
  EXPECT_EQ(release->target_framework(), ".NETCoreApp,Version=v10.0");
  EXPECT_EQ(release->configuration(), "Release");
  EXPECT_EQ(debug->configuration(), "Debug");
  EXPECT_TRUE(release->is_optimized());
  EXPECT_FALSE(debug->is_optimized());
  EXPECT_THAT(release->references(), testing::IsSupersetOf({"System.Runtime", "System.Reflection.Metadata"}));
  EXPECT_EQ(fmt::format("{:02X}", fmt::join(release->version_id(), "")), ask_oracle("id", specimen()).lines.at(0));
}

TEST(DotnetAssembly, FindsATypeWithItsBase) {
  REQUIRE_TOOL("dotnet");
  const auto assembly = Assembly::open(specimen());
  const DeclaredType derived = assembly->find_type("Shop.Derived").value();
  EXPECT_EQ(derived.base_type, "Shop.Cart`1+Line`1");
  EXPECT_EQ(derived.base_assembly, "");
  const DeclaredType inner = assembly->find_type("Shop.Derived+Inner").value();
  EXPECT_EQ(inner.base_type, "System.Collections.Generic.List`1");
  EXPECT_EQ(inner.base_assembly, "System.Collections");
  EXPECT_TRUE(assembly->find_type(derived.base_type));
  for (const char* name : {"", "Derived", "Inner", "Shop.Derived.Inner", "Shop.Cart"}) {
    EXPECT_FALSE(assembly->find_type(name)) << name;
  }
}

TEST(DotnetAssembly, DescribesMethods) {
  REQUIRE_TOOL("dotnet");
  const auto assembly = Assembly::open(specimen());
  const DeclaredMethod tagged = declared(*assembly, "Shop.Derived", "Tagged");
  EXPECT_THAT(tagged.attributes, testing::UnorderedElementsAre("System.ObsoleteAttribute", "Shop.TagAttribute`1"));
  EXPECT_TRUE(tagged.is_static);
  EXPECT_EQ(tagged.async_body, Token::none);

  const DeclaredMethod load = declared(*assembly, "Shop.Work", "LoadAsync");
  EXPECT_FALSE(load.is_static);
  EXPECT_TRUE(assembly->method_name(load.async_body).value().is_state_machine);
  EXPECT_EQ(assembly->method_name(load.async_body)->full_name, assembly->method_name(load.token)->full_name);
  EXPECT_EQ(declared(*assembly, "Shop.Work", "Repeat").async_body, Token::none);
}

TEST(DotnetAssembly, KnowsNoTokenOfAnotherTable) {
  REQUIRE_TOOL("dotnet");
  const auto assembly = Assembly::open(specimen());
  for (const std::uint32_t token : {0U, 0x0200'0000U, 0x0600'0000U, 0x02FF'FFFFU, 0x06FF'FFFFU, 0x0A00'0001U}) {
    EXPECT_FALSE(assembly->type_name(Token{token}, {}));
    EXPECT_FALSE(assembly->method_name(Token{token}));
    EXPECT_FALSE(assembly->position_at(Token{token}, 0));
  }
}

// It is a ReadyToRun image, and large enough for cells of four bytes.
TEST(DotnetAssembly, ReadsTheCoreLibraryAsTheRuntimeDoes) {
  REQUIRE_TOOL("dotnet");
  const OracleAnswer answer = ask_oracle("types", "corelib");
  const auto library = Assembly::open(answer.assembly);
  ASSERT_TRUE(library);
  EXPECT_FALSE(library->has_lines());
  EXPECT_EQ(types_of(*library).size(), answer.lines.size());
  std::size_t method_count = 0;
  for (const std::string& expected : answer.lines) {
    std::string line = expected.substr(0, expected.find('\t'));
    const DeclaredType type = library->find_type(line).value();
    for (const DeclaredMethod& method : type.methods) {
      line +=
          fmt::format("\t{} {} {}", static_cast<std::uint32_t>(method.token), method.name, method.attributes.size());
    }
    ASSERT_EQ(line, expected);
    method_count += type.methods.size();
  }
  EXPECT_EQ(methods_of(*library).size(), method_count);
}

}  // namespace
}  // namespace heaplight::runners::dotnet
