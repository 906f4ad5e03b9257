// Programs, the ways in which they fail to start, and the loop in an editor.
#include <fmt/format.h>

#include "tests/runners/dotnet/running/dotnet_shop.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using DotnetPrograms = DotnetShop;

TEST_F(DotnetPrograms, RunsAsDotnetWould) {
  EXPECT_EQ(prices_of("run -- dotnet run --project Till"), 11);
  EXPECT_THAT(printed, AllOf(HasSubstr("[open|front door] in my shop"), HasSubstr("Debug")));
  EXPECT_EQ(prices_of("run -- dotnet run --project Till --no-build -lp Busy -- fail -c", 3), 12);
  EXPECT_THAT(printed, HasSubstr("[fail|-c]"));

  const std::string output = "Till/bin/Debug/net10.0/";
  const std::string root = "DOTNET_ROOT=\"$(dirname \"$(realpath \"$(command -v dotnet)\")\")\"";
  EXPECT_EQ(prices_of(fmt::format("run --env COUNT=2 -- dotnet exec {}Till.dll", output)), 2);
  EXPECT_THAT(printed, AllOf(HasSubstr("Debug"), HasSubstr("net10.0")));
  EXPECT_EQ(prices_of(fmt::format("run --env COUNT=3 --env {} -- {}Till", root, output)), 3);

  const std::string run = fmt::format("heaplight run -- dotnet {}Till.dll", output);
  EXPECT_THAT(check_run("CORECLR_ENABLE_PROFILING=1 CORECLR_PROFILER={846F5F1C-F9AE-4B07-969E-05C26BC060D8} " + run, 2),
              HasSubstr("CORECLR_PROFILER"));
  write(output + "Till.runtimeconfig.json",
        R"({"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "99.0.0"}}})");
  EXPECT_THAT(check_run(run, 2), HasSubstr("runtime that Till.dll asks for is not installed"));
}

TEST_F(DotnetPrograms, RunsAgainOnSaveAsTheChosenConfiguration) {
  const auto save = [&](const std::string& name, const std::string& text) {
    write(name, text);
    notify("textDocument/didSave", R"({"textDocument": {"uri": "file://$DIR/my%20shop/)" + name + "\"}}");
  };
  initialize(R"({"rootUri": "file://$DIR", "initializationOptions": {"panel": true}})");
  command("watch", R"({"uri": "file://$DIR/my%20shop/Till/Program.cs", "line": 1, "build": "Debug"})",
          R"({"result": {"tests": [{"name": "Main"}]}})");
  expect(R"({"method": "heaplight/watchedChanged", "params": {"tests": [{"run": "1"}]}})");

  save("Prices/New.cs", "\nclass New { int size = missing; }");
  expect(R"({"params": {"uri": "~Prices/New.cs",
      "diagnostics": [{"message": "~New.cs:2:24: error CS0103", "range": {"start": {"line": 1}}}]}})");
  save("Prices/New.cs", "class New;");
  expect(R"({"params": {"is_rerun": true, "state": "finished", "baselines": [{"kind": "previous"}]}})");
  daemon->end_input();
  EXPECT_EQ(finish(), 0);

  EXPECT_EQ(prices_of("test Till/Program.cs"), 11);
  EXPECT_THAT(printed, AllOf(HasSubstr("Debug"), Not(HasSubstr("Building"))));
  EXPECT_THAT(check_run("heaplight test Till/Program.cs --build net7.0", 2),
              HasSubstr("a framework (net10.0, net10.0-browser)"));
}

TEST_F(DotnetPrograms, SaysWhatKeepsItFromBuilding) {
  const std::string test = "heaplight test Xunit2/CartTests.cs --name Shop.CartTests.Adds";
  EXPECT_THAT(check_run(test + " --env PATH=/nowhere", 2), HasSubstr("no `dotnet` on PATH"));

  folder.write("elsewhere/.git/HEAD", "");
  EXPECT_THAT(check_run("cp Xunit3/TillTests.cs ../elsewhere && heaplight test ../elsewhere/TillTests.cs:10", 2),
              HasSubstr("is in no project"));

  write("nuget.config",
        "<configuration><packageSources><clear/><add key='here' value='Prices'/></packageSources></configuration>");
  write("Xunit2/Xunit2.csproj", R"(<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
      <ItemGroup><PackageReference Include="Shop.Missing" Version="1.0.0" /></ItemGroup></Project>)");
  EXPECT_THAT(check_run(test, 2), testing::ContainsRegex("cannot be restored: .*NU1101.*Shop.Missing"));

  write("global.json", R"({"sdk": {"version": "99.0.100"}})");
  EXPECT_THAT(check_run(test, 2), HasSubstr("my shop/global.json asks for the .NET SDK 99.0.100"));

  const std::string runtime_only =
      "real=$(realpath \"$(command -v dotnet)\") && mkdir runtime && cp \"$real\" runtime && "
      "cp -r \"${real%/*}/host\" runtime && rm global.json && ";
  EXPECT_THAT(check_run(runtime_only + test + " --env PATH=\"$PWD/runtime\"", 2), HasSubstr("has no SDK"));
}

TEST_F(DotnetPrograms, RefusesNativeAot) {
  // Its compiler is a large download, and this section is what tells its output.
  write("aot.c", "__attribute__((section(\"__managedcode\"))) int main(void) { return 0; }");
  EXPECT_THAT(check_run("cc aot.c -o aot && heaplight run -- ./aot", 2),
              AllOf(HasSubstr("Native AOT"), HasSubstr("-p:PublishAot=false")));
}

}  // namespace
}  // namespace heaplight::test
