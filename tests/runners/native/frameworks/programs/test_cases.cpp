// The same tests for Catch2 2, Catch2 3 and doctest. Each has sizes of its own, so a total tells which ones ran.
#if defined(WITH_DOCTEST)
#include <doctest/doctest.h>
#define SECTION SUBCASE
#elif defined(WITH_CATCH2_2)
#include <catch2/catch.hpp>
#else
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#endif

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace {

void* volatile kept;

[[gnu::noinline]] void* hold(std::size_t size) {
  void* const block = std::malloc(size);
  asm volatile("" : : "r"(block) : "memory");
  return block;
}

void churn(std::size_t size) { std::free(hold(size)); }

struct Fixture {
  void* block = hold(1);
  ~Fixture() {
    churn(2);
    std::free(block);
  }
};

const struct Static {
  Static() { churn(1'000'000); }
  ~Static() {
    churn(1'000'000);
    std::free(kept);
  }
} around_main;

}  // namespace

// The frameworks take an assertion apart with a comparison of their own.
// NOLINTBEGIN(bugprone-chained-comparison)
TEST_CASE("only asserts") {
  const int count = 3;
  INFO("a message that is too long for a short string: " << count);
  CAPTURE(count);
  CHECK(count == 3);
  SECTION("a name that is too long for a short string") { REQUIRE(count > 2); }
}

TEST_CASE("has sections") {
  void* const block = hold(100);
  SECTION("first") { churn(10); }
  SECTION("second") {
    SECTION("inner") { churn(1); }
  }
  std::free(block);
}

TEST_CASE("ends in a tail call") { static_cast<void>(!std::fopen("/dev/null", "r")); }

TEST_CASE("starts a thread") { std::thread(churn, 50).join(); }

TEST_CASE("fills a cache") {
  SECTION("first") {
    if (kept == nullptr) kept = hold(300);
  }
  SECTION("second") { churn(7); }
}

TEST_CASE("loses a block") {
  SECTION("first") { hold(24); }
  SECTION("second") { kept = hold(40); }
}

// clang-format off
TEST_CASE("push") { churn(101); }
TEST_CASE("PUSH") { churn(102); }
TEST_CASE("push*") { churn(103); }
TEST_CASE("push?") { churn(104); }
TEST_CASE("push, pop") { churn(105); }
TEST_CASE("*") { churn(106); }
TEST_CASE("~push") { churn(107); }
TEST_CASE("[push] <&>") { churn(108); }
TEST_CASE("\"push\" a\\b\\") { churn(109); }
TEST_CASE("--help") { churn(110); }
TEST_CASE("exclude:push") { churn(111); }
TEST_CASE("#1 gr\u00f6" R"(\e)") { churn(112); }
SCENARIO("a story") { churn(113); }
#define WRAPPED(name) TEST_CASE("wrapped " #name)
WRAPPED(once) { churn(114); }

TEST_CASE("fails") { churn(5); REQUIRE(kept != nullptr); churn(1000); }
TEST_CASE("throws") { churn(5); throw 1; }
TEST_CASE("aborts") { churn(5); std::abort(); }
TEST_CASE("exits") { churn(5); std::exit(0); }
TEST_CASE("fails at first") { static int runs; churn(5); CHECK(++runs > 1); }
// clang-format on
// NOLINTEND(bugprone-chained-comparison)

#if defined(WITH_DOCTEST)
TEST_CASE_FIXTURE(Fixture, "has a fixture") { churn(4); }
TEST_CASE_TEMPLATE("generic", TestType, char, double) { churn(sizeof(TestType)); }
TEST_CASE("is hidden" * doctest::skip()) { churn(6); }
#else
TEST_CASE_METHOD(Fixture, "has a fixture") { churn(4); }
TEMPLATE_TEST_CASE("typed", "", char, double) { churn(sizeof(TestType)); }
TEST_CASE("is hidden", "[.]") { churn(6); }
TEST_CASE("generates") { churn(GENERATE(1, 20, 300)); }
#endif

#if defined(TEST_CASE_PERSISTENT_FIXTURE)
TEST_CASE("skips") { SKIP(); }
TEST_CASE_PERSISTENT_FIXTURE(Fixture, "keeps its fixture") {
  SECTION("first") { churn(10); }
  SECTION("second") { churn(20); }
}
#endif
