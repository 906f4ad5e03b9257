// `heaplight test`, `list` and `check` on Dart tests.
#include "tests/runners/dart/running/dart_shop.h"

namespace heaplight::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class DartTests : public DartShop {
 protected:
  std::int64_t orders_of_test(const std::string& name, int status = 0, const std::string& flags = "") {
    return orders_of("test test/orders_test.dart --name \"" + name + "\" " + flags, status);
  }
};

TEST_F(DartTests, RecordsOneTestWithItsSetUpAndTearDownAndNothingElse) {
  EXPECT_EQ(orders_of("test test/orders_test.dart:17"), 123);
  EXPECT_THAT(printed, AllOf(HasSubstr("Orders keep é's"), HasSubstr("at home"), HasSubstr("passed")));
  EXPECT_EQ(orders_of_test("keeps 12"), 12);
  EXPECT_EQ(orders_of_test("caches", 0, "--warm-up"), 5);
}

TEST_F(DartTests, TellsHowATestEnded) {
  EXPECT_EQ(orders_of_test("asserts", 1), 7);
  EXPECT_THAT(printed, AllOf(HasSubstr("an order is left"), HasSubstr("failed")));
  EXPECT_EQ(orders_of_test("exits", 1), 8);
  EXPECT_THAT(printed, HasSubstr("exited with status 0 in the middle of the test"));
  orders_of_test("is skipped");
  EXPECT_THAT(printed, AllOf(HasSubstr("not today"), Not(HasSubstr("passed"))));
  orders_of_test("skips itself");
  EXPECT_THAT(printed, AllOf(HasSubstr("no stock"), HasSubstr("skipped")));
  orders_of_test("cashes", 2);
  EXPECT_THAT(printed, HasSubstr("Did you mean \"caches\"?"));
}

TEST_F(DartTests, ListsFromTheTextOrFromTheFramework) {
  for (const char* copy : {"build/copy_test.dart", ".dart_tool/copy_test.dart"}) {
    write(copy, "main() { test('copied', () {}); }");
  }
  EXPECT_THAT(check_run("heaplight list ."),
              AllOf(HasSubstr("Orders keep é's"), Not(HasSubstr("copied")), Not(HasSubstr("keeps 11"))));
  EXPECT_THAT(check_run("heaplight list --framework test/orders_test.dart | grep 'keeps 11'"), HasSubstr(":40"));
}

TEST_F(DartTests, HoldsATestToItsBudget) {
  write("heaplight.toml", "[[budget]]\nname = 'caches'\nobjects = 49\n");
  EXPECT_THAT(check_run("heaplight check", 1), AllOf(HasSubstr("caches"), HasSubstr("50")));
}

TEST_F(DartTests, SaysWhatIsMissingOrWrong) {
  const auto error = [&] { return check_run("heaplight test test/orders_test.dart --name caches", 2); };
  check_run("sed -i 's/keep(7)/keep(seven)/' test/orders_test.dart");
  EXPECT_THAT(error(), HasSubstr("does not compile: " + (shop() / "test/orders_test.dart:29:10: Error:").string()));
  write(".dart_tool/package_config.json", R"({"configVersion": 2, "packages": []})");
  EXPECT_THAT(error(), HasSubstr("dart pub add dev:test"));
  write(".dart_tool/package_config.json", R"({"configVersion": 2, "pack)");
  EXPECT_THAT(error(), AllOf(HasSubstr("cannot be read"), HasSubstr("dart pub get")));
  check_run("rm -r .dart_tool");
  EXPECT_THAT(error(), HasSubstr("Run `dart pub get` in"));
  write("test/orders_test.dart", "import 'package:flutter_test/flutter_test.dart';\nmain() {}");
  EXPECT_THAT(error(), HasSubstr("is a Flutter test"));
}

}  // namespace
}  // namespace heaplight::test
