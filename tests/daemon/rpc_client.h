// A fixture that talks to the real daemon, in the project of `write_project`.
// In all JSON here, `$DIR` is its folder. A message fits a pattern if it has all that the pattern has, and a string
// that starts with `~` need only be part of its match.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "protocol/framing.h"
#include "tests/daemon/session.h"

namespace heaplight::test {

using Json = nlohmann::json;

class RpcClient : public testing::Test {
 protected:
  RpcClient();

  /// Starts a daemon, in place of one that has finished. Its shell runs `preparation` first.
  void start(const std::string& preparation = "");
  [[nodiscard]] Json parse(std::string text) const;
  void send(const std::string& text) const;
  void notify(const std::string& method, const std::string& params) const;
  /// Takes the first message that fits, waiting for it if need be. Others stay for later.
  Json expect(const std::string& text);
  /// Sends a request, and checks that its reply fits.
  Json check(const std::string& method, const std::string& params, const std::string& reply);
  /// The same for the command `heaplight.NAME`.
  Json command(const std::string& name, const std::string& argument, const std::string& reply);
  void initialize(const std::string& params = R"({"initializationOptions": {"panel": true}})");
  /// The request's id and its progress token are both `id`.
  void profile(const std::string& id, const std::string& argument) const;
  /// Starts App.Serves, and returns its process id once the client has seen it allocate.
  int serve(const std::string& id, const std::string& run);
  /// Reads to the end, and returns the exit status.
  int finish();

  Scratch folder;
  std::unique_ptr<Session> daemon;
  std::deque<Json> inbox;

 private:
  bool receive();

  messages::Unframer unframer_;
  std::set<std::string> answered_;
  int last_id_ = 0;
};

}  // namespace heaplight::test
