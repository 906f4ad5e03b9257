// What the runner reads: commands, settings, names and MSBuild's words. None of this needs .NET.
#include <gmock/gmock.h>

#include "runners/dotnet/building/build_errors.h"
#include "runners/dotnet/building/inputs.h"
#include "runners/dotnet/building/projects.h"
#include "runners/dotnet/building/target.h"
#include "runners/dotnet/launching/command_line.h"
#include "runners/dotnet/launching/launch_settings.h"
#include "runners/dotnet/testing/run_settings.h"
#include "runners/dotnet/testing/test_case.h"
#include "runners/text/words.h"
#include "tests/support/scratch.h"
#include "tests/support/user_error.h"

namespace heaplight::runners::dotnet {
namespace {

using test::error_of;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;

class DotnetReading : public testing::Test {
 protected:
  [[nodiscard]] auto parse(std::string_view command) const { return parse_command(split(command, " "), folder.path()); }

  test::Scratch folder;
};

TEST_F(DotnetReading, TakesDotnetRunApart) {
  const auto project = folder.write("app/app.csproj", "");
  const auto run = std::get<RunCommand>(
      parse("dotnet run --project=app -c Release -p:A=b -e X=y=z first --no-build -lp Busy --own -- -c last"));
  EXPECT_EQ(run.project, project);
  EXPECT_THAT(run.build_flags, ElementsAre("-c", "Release", "-p:A=b"));
  EXPECT_THAT(run.environment, ElementsAre(Pair("X", "y=z")));
  EXPECT_THAT(run.arguments, ElementsAre("first", "--own", "-c", "last"));
  EXPECT_EQ(run.launch_profile, "Busy");
  EXPECT_FALSE(run.builds);

  const auto file = folder.write("one.cs", "");
  EXPECT_EQ(std::get<RunCommand>(parse("dotnet run one.cs")).project, file);
  EXPECT_THAT(std::get<RunCommand>(parse("dotnet one.cs word")).arguments, ElementsAre("word"));
}

TEST_F(DotnetReading, FindsTheAssemblyOfACommandOrSaysWhatToDo) {
  const auto assembly = folder.write("app.dll", "");
  EXPECT_EQ(std::get<ExecCommand>(parse("dotnet exec --depsfile a.json app.dll b.dll")).program, assembly);
  EXPECT_THAT(error_of([&] { return parse("dotnet test"); }), HasSubstr("heaplight test FILE:LINE"));
  EXPECT_THAT(error_of([&] { return parse("dotnet watch"); }), HasSubstr("`dotnet watch` does not start"));
  EXPECT_THAT(error_of([&] { return parse("dotnet gone.dll"); }), HasSubstr("Build it first"));
  EXPECT_THAT(error_of([&] { return parse("dotnet run"); }), HasSubstr("There is no project"));
  EXPECT_THAT(error_of([&] { return parse("dotnet run -c"); }), HasSubstr("has no value"));
}

TEST_F(DotnetReading, SplitsArgumentsAsDotnetDoes) {
  EXPECT_THAT(split_arguments(R"( a  "b c" "" d\"e f\g "h""i" "j\\" )"),
              ElementsAre("a", "b c", "", "d\"e", "f\\g", "h\"i", "j\\"));
}

TEST_F(DotnetReading, ReadsLaunchSettingsAsVisualStudioSavesThem) {
  const auto project = folder / "app.csproj";
  EXPECT_THAT(read_launch_profile(project, "").environment, IsEmpty());
  folder.write("Properties/launchSettings.json",
               "\xEF\xBB\xBF{ // \"a, }\r\n\"profiles\": {\"z\": {\"commandName\": \"Docker\"}, /* , */"
               R"("web": {"commandName": "Project", "applicationUrl": "http://localhost:5000",)"
               R"("workingDirectory": "$(ProjectDir)data\\in", "environmentVariables": {"A": "\",}",}, /**/ },)"
               R"("a": {"commandName": "Project"}}})");
  const LaunchProfile profile = read_launch_profile(project, "");
  EXPECT_THAT(profile.environment, ElementsAre(Pair("A", "\",}"), Pair("ASPNETCORE_URLS", "http://localhost:5000"),
                                               Pair("DOTNET_LAUNCH_PROFILE", "web")));
  EXPECT_EQ(profile.working_folder, folder / "data/in");
  EXPECT_THAT(error_of([&] { return read_launch_profile(project, "z"); }), HasSubstr("Choose web or a."));
  folder.write("Properties/launchSettings.json", "{\n\"profiles\" {}\n}");
  EXPECT_THAT(error_of([&] { return read_launch_profile(project, ""); }), HasSubstr("launchSettings.json:2"));
}

TEST_F(DotnetReading, KeepsOfRunSettingsWhatIsForTheFramework) {
  const auto file = folder.write("a.runsettings",
                                 "\xEF\xBB\xBF"
                                 R"(<RunSettings><!-- note --><RunConfiguration>
      <EnvironmentVariables><A>x &amp; y</A></EnvironmentVariables><TestCaseFilter>Slow</TestCaseFilter>
      </RunConfiguration><DataCollectionRunSettings/>
      <TestRunParameters><Parameter name="count" value="1"/></TestRunParameters></RunSettings>)");
  const RunSettings settings =
      read_run_settings(file, {"NUnit.DefaultTimeout=5", R"(TestRunParameters.Parameter(name="count", value="2"))"});
  EXPECT_THAT(settings.environment, ElementsAre(Pair("A", "x & y")));
  EXPECT_THAT(settings.xml, AllOf(HasSubstr("<NUnit><DefaultTimeout>5<"), HasSubstr(R"(name="count" value="2")"),
                                  Not(HasSubstr("\"1\"")), Not(HasSubstr("Slow")), Not(HasSubstr("DataCollection"))));
  EXPECT_THAT(error_of([&] { return read_run_settings(file, {"--fast"}); }), HasSubstr("no argument like --fast"));
  folder.write("a.runsettings", "<RunSettings>\n<A>\n<B");
  EXPECT_THAT(error_of([&] { return read_run_settings(file, {}); }), HasSubstr("a.runsettings:3"));
}

TEST_F(DotnetReading, NamesCasesAndChoosesThem) {
  std::vector<TestCase> cases{{"A.B", "Add", "Add"},
                              {"A.B", "AddMore", "It adds more"},
                              {"A.B", "Rows", "Rows (\"a.b)\")"},
                              {"A.B", "Rows", "Empty"},
                              {"A.C(1.5)", "Add", "Add<Int32>(')')"}};
  give_names(cases);
  const auto named = [&](const std::string& name) {
    std::vector<std::string> names;
    for (const TestCase& test : cases_named(cases, name, folder / "none.cs")) names.push_back(test.name);
    return names;
  };
  EXPECT_THAT(named("A.B.Add"), ElementsAre("A.B.Add"));
  EXPECT_THAT(named("A.B.AddMore"), ElementsAre("A.B.AddMore"));
  EXPECT_THAT(named("A.B.Rows"), ElementsAre("A.B.Rows (\"a.b)\")", "A.B.Rows(Empty)"));
  EXPECT_THAT(named("A.C.Add"), ElementsAre("A.C(1.5).Add<Int32>(')')"));
  for (const TestCase& test : cases) {
    EXPECT_THAT(named(test.name), ElementsAre(test.name));
    EXPECT_EQ(without_arguments(test.name), test.method_name());
  }
  EXPECT_THAT(no_such_test(cases, "A.B.Rows(Full)", "a.cs").next_step(), HasSubstr("A.B.Rows(Empty)"));
}

TEST_F(DotnetReading, PrefersTheNewestFrameworkThatCanRun) {
  const std::vector<std::string> frameworks{"net48",           "netstandard2.1", "net8.0",
                                            "net10.0-windows", "net9.0",         "net11.0"};
  EXPECT_EQ(best_framework(frameworks, {8, 9, 10}), "net9.0");
  EXPECT_EQ(best_framework(frameworks, {}), "net11.0");
  EXPECT_EQ(best_framework({"net48", "netstandard2.0"}, {10}), "");
}

TEST_F(DotnetReading, QuotesTheFirstErrorWithItsPlace) {
  const ToolResult result{{.code = 1},
                          "/a (1)/b.cs(1,1): warning CS1: x [/a/p.csproj]\n"
                          "/a (1)/c.cs(3,14): error CS1002: ; expected [/a/p.csproj::TargetFramework=net8.0]\n"};
  EXPECT_STREQ(build_error("/a/p.csproj", result).what(),
               "p.csproj does not build: /a (1)/c.cs:3:14: error CS1002: ; expected");
}

TEST_F(DotnetReading, FindsTheProjectThatLinksToAFile) {
  folder.write("all.sln", "");
  folder.write("a/a.csproj", "");
  const auto linking = folder.write("b/b.csproj", R"(<Compile Include="..\shared\**\*.cs" />)");
  EXPECT_EQ(project_of(folder / "a/deep/x.cs"), folder / "a/a.csproj");
  EXPECT_EQ(project_of(folder / "shared/x.cs"), linking);
  EXPECT_EQ(project_of(folder / "other/x.cs"), std::nullopt);
}

TEST_F(DotnetReading, FollowsImportsOrAdmitsThatItCannot) {
  const std::vector<ProjectReport> reports{{.project = folder.write("app/app.csproj", "")}};
  folder.write("Directory.Build.props", R"(<Import Project="$(MSBuildThisFileDirectory)eng\versions.props" />)");
  const auto imported = folder.write("eng/versions.props", "");
  const auto fresh = folder.write("app/deep/New.cs", "");
  folder.write("app/obj/Made.cs", "");
  folder.write("app/0.run", "");
  const Inputs inputs = find_inputs(reports);
  EXPECT_THAT(inputs.project_files, Contains(imported));
  EXPECT_THAT(inputs.neighbours, ElementsAre(reports[0].project, fresh));
  EXPECT_TRUE(inputs.are_all_known);

  folder.write("eng/versions.props", R"(<Import Project="$(Elsewhere)/more.props" />)");
  EXPECT_FALSE(find_inputs(reports).are_all_known);
}

}  // namespace
}  // namespace heaplight::runners::dotnet
