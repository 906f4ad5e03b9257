// A connection to a Dart VM's service: JSON-RPC over a WebSocket. One thread at a time may use it.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace heaplight::runners::dart {

using Json = nlohmann::json;

/// The connection has ended, or what came over it made no sense. Events that came before can still be taken.
class VmGone : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The VM refused a call, or what the call is about has been collected or has ended.
class ServiceError : public std::runtime_error {
 public:
  /// The code for a reply that is a Sentinel.
  static constexpr int sentinel = 0;

  ServiceError(int error_code, const std::string& message) : std::runtime_error(message), code(error_code) {}

  int code;
};

class VmService {
 public:
  /// Called every few milliseconds of any wait, such as to pass on the program's output. It may throw, to give up.
  using OnWait = std::function<void()>;

  /// `address` is as Dart, Flutter or DevTools prints it. Throws UserError unless a VM answers there soon.
  VmService(std::string_view address, OnWait on_wait);
  ~VmService();
  VmService(const VmService&) = delete;
  VmService& operator=(const VmService&) = delete;

  /// The call's result, which is an object. Throws ServiceError or VmGone.
  Json call(std::string_view method, const Json& params);

  /// The two halves of `call`, for several at once, or for one that a busy isolate may be slow to answer.
  std::int64_t send(std::string_view method, const Json& params);
  /// Nothing if the reply has not come within `time`.
  std::optional<Json> take_result(std::int64_t id, std::chrono::milliseconds time);

  /// A call whose reply nobody waits for.
  void tell(std::string_view method, const Json& params);

  /// The oldest event of the streams that were listened to; nothing if none comes within `time`. Throws VmGone.
  std::optional<Json> take_event(std::chrono::milliseconds time);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::runners::dart
