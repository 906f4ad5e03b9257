// GoogleTest tests whose own allocations are known.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#include "site.h"

SITE void* hold(std::size_t size) { return used(std::malloc(size)); }

void* const from_start_up = hold(9000);

TEST(Scope, Asserts) {
  SCOPED_TRACE(testing::Message() << "a trace that is too long for a small string " << 1);
  RecordProperty("property", 1);
  EXPECT_EQ(1, 2) << "a message that is too long for a small string " << 2.5;
  EXPECT_THAT(3, testing::AllOf(testing::Gt(4), testing::Lt(2)));
}

TEST(Scope, Skips) { GTEST_SKIP() << "a reason that is too long for a small string"; }

TEST(Scope, FreesWhatItDidNotAllocate) { std::free(from_start_up); }

TEST(Scope, FillsACache) {
  static std::vector<char> cache(300);
  used(cache.data());
}

std::string text;

TEST(Scope, EndsInATailCall) { text.reserve(99); }

struct Store {
  MOCK_METHOD(void, save, (int));
};

TEST(Scope, Mocks) {
  Store store;
  EXPECT_CALL(store, save(testing::Gt(0))).Times(2).WillRepeatedly([](int size) { std::free(hold(size)); });
  store.save(10);
  store.save(20);
}

struct Lifetime : testing::Test {
  static void SetUpTestSuite() { used(hold(1000)); }
  static void TearDownTestSuite() { used(hold(2000)); }
  ~Lifetime() override { std::free(hold(8)); }
  void SetUp() override { std::free(hold(2)); }
  void TearDown() override { std::free(hold(4)); }
  std::vector<char> member = std::vector<char>(16);
};

TEST_F(Lifetime, IsCovered) { std::free(hold(1)); }

struct Throwing : testing::Test {
  Throwing() { throw 1; }
  static void TearDownTestSuite() { used(hold(2000)); }
};

TEST_F(Throwing, NeverRuns) { used(hold(1)); }

struct Background : testing::Test {
  static void SetUpTestSuite() {
    worker = std::thread([] {
      while (step != 1) std::this_thread::yield();
      std::free(hold(5000));
      step = 2;
    });
  }
  static void TearDownTestSuite() { worker.join(); }
  static inline std::thread worker;
  static inline std::atomic<int> step;
};

TEST_F(Background, IsLeftOut) {
  for (step = 1; step != 2;) std::this_thread::yield();
  std::thread([] { std::thread([] { std::free(hold(50)); }).join(); }).join();
}

template <class T>
struct Typed : testing::Test {};
using Types = testing::Types<char, double>;
TYPED_TEST_SUITE(Typed, Types);
TYPED_TEST(Typed, Allocates) { used(hold(sizeof(TypeParam))); }

TEST(ScopeDeathTest, StartsItselfAgain) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  used(hold(70));
  EXPECT_DEATH(std::abort(), "");
}

namespace testing {
TEST(Scope, InTheFrameworksNamespace) { used(std::malloc(33)); }
}  // namespace testing
