// `heaplight run -- dart`, and `main` as the gutter runs it.
#include "runners/dart/run_command.h"
#include "tests/runners/dart/running/dart_shop.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using DartPrograms = DartShop;

TEST_F(DartPrograms, RunsAScriptWithItsOptionsArgumentsAndExitStatus) {
  EXPECT_EQ(orders_of("run --env TILL=3 -- dart run -Dedition=gold :shop -x b.dart", 2), 20);
  EXPECT_THAT(printed, HasSubstr("gold [-x, b.dart] in my $hop é, 3"));
  EXPECT_EQ(check_run("find . -type f -newer .dart_tool/package_config.json"), "");
}

TEST_F(DartPrograms, RunsMainAsTheSettingsSayAndCompilesOnlyAfterAChange) {
  write("heaplight.toml",
        "[[program]]\nname = 'main'\narguments = ['a']\nworking_folder = 'lib'\n"
        "build_flags = ['-Dedition=blue']\ntrace = ['_Directory']\n");
  const auto kernels = [&] { return check_run(R"(find "$XDG_CACHE_HOME" -name kernel.dill -printf '%i %T@\n')"); };
  EXPECT_EQ(orders_of("test bin/shop.dart", 1), 20);
  EXPECT_THAT(printed, HasSubstr("blue [a] in lib"));
  EXPECT_THAT(check_run("heaplight report ../last.run --view types --metric alloc_objects"), HasSubstr("_Directory"));
  const std::string first = kernels();
  EXPECT_NE(first, "");
  EXPECT_EQ(orders_of("test bin/shop.dart", 1), 20);
  EXPECT_EQ(kernels(), first);
  check_run("sed -i 's/i = 0/i = 1/' lib/orders.dart");
  EXPECT_EQ(orders_of("test bin/shop.dart", 1), 19);
}

TEST_F(DartPrograms, LetsAScriptFindTheFilesBesideIt) {
  write("bin/greet.dart",
        "import 'dart:io';\n"
        "main() => print(File.fromUri(Platform.script.resolve('word')).readAsStringSync());");
  write("bin/word", "welcome");
  EXPECT_THAT(check_run("heaplight run -- dart bin/greet.dart"), HasSubstr("welcome"));
}

TEST_F(DartPrograms, FindsWhatACommandRuns) {
  const auto parse = [&](const std::vector<std::string>& command) {
    return runners::dart::parse_run_command(command, shop());
  };
  for (const char* word : {"shop", ":shop", "shop:shop", "bin/shop.dart", "lib/../bin/shop.dart"}) {
    EXPECT_EQ(parse({"dart", "run", word}).script, shop() / "bin/shop.dart");
  }
  EXPECT_EQ(parse({"dart", "run"}).script, shop() / "bin/shop.dart");
  const auto run = parse({"dart", "--enable-asserts", "run", "-D", "a=1", "--packages", "p", "shop", "-v", "run"});
  EXPECT_THAT(run.options, ElementsAre("--enable-asserts", "-Da=1", "--packages=p"));
  EXPECT_THAT(run.arguments, ElementsAre("-v", "run"));
  EXPECT_THAT(error_of([&] { parse({"dart", "run", "till"}); }), HasSubstr("`dart run :till`"));
  EXPECT_THAT(error_of([&] { parse({"dart", "run", "till@1.0.0"}); }), HasSubstr("download"));
}

TEST_F(DartPrograms, RunsADependencysExecutableWithTheProjectsPackages) {
  folder.write("till/bin/till.dart", "import 'package:shop/orders.dart';\nmain() => print('till has $kept');");
  write(".dart_tool/package_config.json", R"({"configVersion": 2, "packages": [
      {"name": "shop", "rootUri": "../", "packageUri": "lib/"}, {"name": "till", "rootUri": "../../till"}]})");
  EXPECT_THAT(check_run("heaplight run -- dart run till"), HasSubstr("till has null"));
}

TEST_F(DartPrograms, PointsFromOtherCommandsToWhatWorks) {
  const auto error_for = [&](const std::string& command) { return check_run("heaplight run -- " + command, 2); };
  EXPECT_THAT(error_for("dart test"), HasSubstr("heaplight test"));
  EXPECT_THAT(error_for("dart pub get"), HasSubstr("`dart pub` runs no program of yours"));
  EXPECT_THAT(error_for("dart --version"), HasSubstr("nothing to run"));
  EXPECT_THAT(error_for("dart missing.dart"), HasSubstr("There is no file"));
  EXPECT_THAT(error_for("dart --observe bin/shop.dart"), HasSubstr("heaplight attach"));
  EXPECT_THAT(error_for("flutter run"), HasSubstr("heaplight attach"));
  // Within a package, this would first try to fetch its dependencies.
  check_run("cd .. && echo 'main() {}' >till.dart && dart --suppress-analytics compile exe till.dart -o till");
  EXPECT_THAT(error_for("../till"), HasSubstr("compiled ahead of time"));
}

TEST_F(DartPrograms, SaysWhatIsMissingOrWrong) {
  EXPECT_THAT(check_run("PATH=$(dirname \"$(command -v heaplight)\") heaplight run -- dart bin/shop.dart", 2),
              HasSubstr("Found no Dart SDK"));
  write("bin/app.dart", "import 'dart:ui';\nmain() {}");
  EXPECT_THAT(check_run("heaplight test bin/app.dart", 2), HasSubstr("needs Flutter's engine"));

  write("lib/orders.dart", "void keep(int count) {\n  count = 'many';\n}");
  const std::string said = check_run("heaplight run -- dart run", 2);
  EXPECT_THAT(said, HasSubstr("does not compile: " + (shop() / "lib/orders.dart:2:11: Error: A value").string()));
  EXPECT_THAT(said, Not(HasSubstr("pub get")));

  EXPECT_THAT(check_run("rm -r .dart_tool && heaplight run -- dart run", 2), HasSubstr("Run `dart pub get` in"));
}

}  // namespace
}  // namespace heaplight::test
