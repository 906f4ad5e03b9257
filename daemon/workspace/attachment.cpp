#include "daemon/workspace/attachment.h"

#include <algorithm>
#include <optional>

#include "protocol/run.pb.h"
#include "runners/forwarding_host.h"
#include "runners/registry.h"

namespace heaplight::workspace {
namespace {

class AttachedHost final : public runners::ForwardingHost {
 public:
  AttachedHost(RunHost& host, std::chrono::milliseconds duration, const std::function<void()>& on_reached)
      : ForwardingHost(host), duration_(duration), on_reached_(on_reached) {}

  void emit(const records::Record& record) override {
    ForwardingHost::emit(record);
    if (!record.has_header()) return;
    if (duration_.count() > 0) start_ = std::chrono::steady_clock::now();
    on_reached_();
  }

  [[nodiscard]] runners::StopLevel stop_level() const override {
    using std::chrono::milliseconds;
    const bool is_over =
        start_ && std::chrono::floor<milliseconds>(std::chrono::steady_clock::now() - *start_) >= duration_;
    return std::max(ForwardingHost::stop_level(), is_over ? runners::StopLevel::terminate : runners::StopLevel::none);
  }

 private:
  std::chrono::milliseconds duration_;
  const std::function<void()>& on_reached_;
  std::optional<std::chrono::steady_clock::time_point> start_;
};

}  // namespace

void record_attached(const runners::AttachRequest& request, std::chrono::milliseconds duration, runners::RunHost& host,
                     const std::function<void()>& on_reached) {
  AttachedHost attached(host, duration, on_reached);
  runners::attach(request, attached);
}

}  // namespace heaplight::workspace
