// The real programs and libraries that tests use.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string_view>

namespace heaplight::test {

/// The `heaplight` of this build.
std::filesystem::path heaplight_binary();

bool is_on_path(std::string_view program);
bool is_ci();

}  // namespace heaplight::test

/// Skips the test, loudly, unless `present`. Under CI=true it fails instead.
#define REQUIRE_PRESENT(present, what)                                     \
  do {                                                                     \
    if (!(present)) {                                                      \
      if (::heaplight::test::is_ci()) FAIL() << (what) << " is missing.";  \
      GTEST_SKIP() << (what) << " is missing: `./dev setup` installs it."; \
    }                                                                      \
  } while (false)

#define REQUIRE_TOOL(program) REQUIRE_PRESENT(::heaplight::test::is_on_path(program), program)
