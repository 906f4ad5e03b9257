#include "daemon/web/loopback.h"

#include <gmock/gmock.h>

#include "protocol/error.h"

namespace heaplight::web {
namespace {

using testing::HasSubstr;

/// Where it would listen, or why it would not.
std::string outcome_of(std::string_view text) {
  try {
    return parse_loopback_address(text).authority();
  } catch (const UserError& error) {
    return error.what();
  }
}

TEST(LoopbackAddress, TakesPprofsSpellings) {
  for (const char* text : {":9000", "9000", "localhost:9000", "LocalHost:9000", "127.0.0.1:9000"}) {
    EXPECT_EQ(outcome_of(text), "127.0.0.1:9000") << text;
  }
  EXPECT_EQ(outcome_of("127.0.0.2:80"), "127.0.0.2:80");
  EXPECT_EQ(outcome_of("[::1]:9000"), "[::1]:9000");
}

TEST(LoopbackAddress, WithoutAPortIsAnyThatIsFree) {
  for (const char* text : {"", ":", "localhost", "localhost:"}) EXPECT_EQ(outcome_of(text), "127.0.0.1:0") << text;
}

TEST(LoopbackAddress, IsNoHostThatOthersCouldReach) {
  for (const char* text : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "build.test:1", "127.0.0.1.test:1"}) {
    EXPECT_THAT(outcome_of(text), HasSubstr("loopback only")) << text;
  }
}

TEST(LoopbackAddress, HasAPortThatExists) {
  for (const char* text : {":65536", "65536", ":-1", ":http", ":80 "}) {
    EXPECT_THAT(outcome_of(text), HasSubstr("not an address")) << text;
  }
}

TEST(HostHeader, MustNameLoopbackAndNothingMore) {
  for (const char* host : {"localhost", "127.0.0.1:1", "[::1]", "[::1]:80"})
    EXPECT_TRUE(is_loopback_host(host)) << host;
  for (const char* host : {"", ":80", "80", "a.localhost", "localhost:1:2", "127.1", "localhost:80/"}) {
    EXPECT_FALSE(is_loopback_host(host)) << host;
  }
}

}  // namespace
}  // namespace heaplight::web
