#include <gmock/gmock.h>

#include "tests/runners/dotnet/metadata/specimen.h"
#include "tests/support/tools.h"

namespace heaplight::runners::dotnet {
namespace {

using testing::IsSupersetOf;

class CSharpNames : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("dotnet");
    assembly_ = Assembly::open(specimen(GetParam()));
    ASSERT_TRUE(assembly_);
  }

  /// Those that are part of a state machine have a mark.
  void check_methods(std::initializer_list<std::string> expected) const {
    std::vector<std::string> names;
    for (const Token method : methods_of(*assembly_)) {
      const MethodName named = *assembly_->method_name(method);
      names.push_back(named.full_name + (named.starts_state_machine ? " starts" : "") +
                      (named.is_state_machine ? " runs" : ""));
    }
    EXPECT_THAT(names, IsSupersetOf(expected));
  }

  std::unique_ptr<Assembly> assembly_;
};

INSTANTIATE_TEST_SUITE_P(Built, CSharpNames, testing::Values("Release", "Debug"),
                         [](const auto& built) { return built.param; });

/// The name that the type with the name `open` has with those arguments.
std::string instance_name(const Assembly& assembly, const std::string& open,
                          const std::vector<std::string>& arguments) {
  for (const Token type : types_of(assembly)) {
    if (assembly.type_name(type, {}) == open) return *assembly.type_name(type, arguments);
  }
  return "there is no " + open;
}

TEST_P(CSharpNames, OfMembers) {
  check_methods({
      "Shop.Cart<T>.Add(T item, int count)",
      "Shop.Cart<T>.Map<TResult>(System.Func<T, TResult> map)",
      "Shop.Cart<T>.Cart(int count)",
      "Shop.Cart<T>.{static constructor}()",
      "Shop.Cart<T>.~Cart()",
      "Shop.Cart<T>.Count.get",
      "Shop.Cart<T>.Count.init",
      "Shop.Cart<T>.Changed.add",
      "Shop.Cart<T>.Changed.remove",
      "Shop.Cart<T>.this[int row, T key].get",
      "Shop.Cart<T>.this[int row, T key].set",
      "Shop.Cart<T>.IDisposable.Dispose()",
      "Shop.Money.operator+(Shop.Money a, Shop.Money b)",
      "Shop.Money.operator checked+(Shop.Money a, Shop.Money b)",
      "Shop.Money.operator*=(int factor)",
      "Shop.Money.implicit operator decimal(Shop.Money money)",
      "Shop.Signatures.get_Plain()",
      "Shop.Hidden.Hidden()",
  });
}

TEST_P(CSharpNames, OfParameters) {
  check_methods({
      "Shop.Signatures.Shorthands(int? a, (int, string) b, (int, int, int, int, int, int, int, long) c)",
      "Shop.Signatures.Arrays(int[][,] a, System.Collections.Generic.List<object[]>[] b, string[] c)",
      "Shop.Signatures.References(ref int a, in Shop.Money b, out nint c)",
      "Shop.Signatures.Pointers(void** a, delegate*<int, bool> b)",
      "Shop.Cart<T>.Line<TKey>.Move(Shop.Cart<string>.Line<int>.Note to)",
  });
}

TEST_P(CSharpNames, OfStateMachinesAreTheirMethods) {
  for (const std::string method : {
           "Program.Main(string[] args)",
           "Shop.Cart<T>.CompareAsync()",
           "Shop.Work.LoadAsync(string name)",
           "Shop.Work.LoadAsync(int id)",
           "Shop.Work.Repeat<T>(T value)",
           "Shop.Work.Stream()",
           "Shop.Work.Lambdas.{lambda#2}(string b)",
           "Shop.Work.Locals.Wait<TItem>(TItem item)",
           "Shop.Work.IEnumerable<System.Collections.Generic.KeyValuePair<int, int>>.GetEnumerator()",
       }) {
    check_methods({method + " starts", method + " runs"});
  }
  check_methods({"Shop.Work.Repeat<T>.{iterator}.IEnumerable<T>.GetEnumerator()"});
}

TEST_P(CSharpNames, OfLambdasAndLocalFunctionsFollowTheirMethods) {
  check_methods({
      "Shop.Work.Lambdas.{lambda}(int a)",
      "Shop.Work.Lambdas.Twice()",
      "Shop.Work.Free.{lambda}(long c)",
      "Shop.Work.Generic<T>.{lambda}()",
      "Shop.Work.Locals.Next(int step)",
      "Shop.Work.Anonymous.get.{lambda}()",
      "Shop.Cart<T>.{static constructor}.{lambda}()",
      "Program.Main.PrintTypes()",
      "Program.Main.{lambda}(string file)",
  });
}

TEST_P(CSharpNames, WithoutParameters) {
  std::vector<std::string> names;
  for (const Token method : methods_of(*assembly_)) names.push_back(assembly_->method_name(method)->name);
  EXPECT_THAT(names, IsSupersetOf({"Shop.Cart<T>.Add", "Shop.Cart<T>.this[].set", "Shop.Cart<T>.Count.get",
                                   "Shop.Work.Lambdas.{lambda#2}", "Program.Main"}));
}

TEST_P(CSharpNames, OfTypes) {
  const auto named = [&](const std::string& open, const std::vector<std::string>& arguments) {
    return instance_name(*assembly_, open, arguments);
  };
  EXPECT_EQ(named("Shop.Cart<T>.Line<TKey>.Note", {"int", "Shop.Money"}), "Shop.Cart<int>.Line<Shop.Money>.Note");
  EXPECT_EQ(named("Shop.Work.Generic<T>.{closure}", {"int"}), "Shop.Work.Generic<int>.{closure}");
  EXPECT_EQ(named("Shop.Work.Repeat<T>.{iterator}", {"int"}), "Shop.Work.Repeat<int>.{iterator}");
  EXPECT_EQ(named("Shop.Cart<T>.CompareAsync.{state machine}", {"int"}), "Shop.Cart<int>.CompareAsync.{state machine}");
  EXPECT_EQ(named("new { Name, Age }", {"string", "int"}), "new { string Name, int Age }");
  for (const char* plain : {"Shop.Hidden", "Shop.Work.{lambdas}", "Shop.Work.Locals.{closure}",
                            "Shop.Work.Lambdas.{lambda#2}.{state machine}"}) {
    EXPECT_EQ(named(plain, {}), plain);
  }
}

TEST(FrameworkNames, ReadAsCSharp) {
  REQUIRE_TOOL("dotnet");
  const auto library = Assembly::open(ask_oracle("id", "corelib").assembly);
  ASSERT_TRUE(library);
  EXPECT_EQ(instance_name(*library, "string", {}), "string");
  EXPECT_EQ(instance_name(*library, "System.Nullable<T>", {"int"}), "int?");
  EXPECT_EQ(instance_name(*library, "System.ValueTuple<T1, T2>", {"int", "string"}), "(int, string)");
  EXPECT_EQ(instance_name(*library, "System.Collections.Generic.Dictionary<TKey, TValue>.Entry", {"int", "Order"}),
            "System.Collections.Generic.Dictionary<int, Order>.Entry");
  EXPECT_EQ(instance_name(
                *library,
                "System.Runtime.CompilerServices.AsyncTaskMethodBuilder<TResult>.AsyncStateMachineBox<TStateMachine>",
                {"int", "Shop.Load.{state machine}"}),
            "System.Runtime.CompilerServices.AsyncStateMachineBox<Shop.Load.{state machine}>");
}

TEST(FrameworkNames, ShowNothingThatTheCompilerNumbered) {
  REQUIRE_TOOL("dotnet");
  const auto library = Assembly::open(ask_oracle("id", "corelib").assembly.replace_filename("System.Linq.dll"));
  ASSERT_TRUE(library);
  const std::vector<Token> methods = methods_of(*library);
  EXPECT_GT(methods.size(), 1000);
  for (const Token method : methods) {
    const std::string name = library->method_name(method)->full_name;
    for (const char* mark : {"<>", "__", "`", "|", ";", "DisplayClass"}) {
      ASSERT_THAT(name, testing::Not(testing::HasSubstr(mark)));
    }
  }
}

}  // namespace
}  // namespace heaplight::runners::dotnet
