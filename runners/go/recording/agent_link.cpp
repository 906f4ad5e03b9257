#include "runners/go/recording/agent_link.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <tuple>

#include "protocol/error.h"
#include "protocol/limits.h"

namespace heaplight::runners::go {
namespace {

Descriptor file_in_memory(const char* name) {
  Descriptor file(memfd_create(name, MFD_CLOEXEC));
  if (!file) {
    throw UserError(
        fmt::format("Heaplight cannot make a file for its agent: {}.", std::system_category().message(errno)),
        "Raise the limit on open files (ulimit -n), or end some runs, and run again.");
  }
  return file;
}

std::string path_of(const Descriptor& file) { return fmt::format("/proc/{}/fd/{}", getpid(), file.get()); }

}  // namespace

std::uint64_t Message::word() {
  std::uint64_t value = 0;
  if (!has_word()) return value;
  std::memcpy(&value, fields_.data(), sizeof value);
  fields_.remove_prefix(sizeof value);
  return value;
}

std::string_view Message::text() {
  const std::uint64_t size = word();
  const std::string_view value = fields_.substr(0, size);
  fields_.remove_prefix(value.size());
  return value;
}

AgentLink::AgentLink()
    : reports_(file_in_memory("heaplight-reports")), controls_(file_in_memory("heaplight-controls")) {}

Command AgentLink::with_order(Command command, const Order& order) const {
  const auto settings = variable_of(command, "GODEBUG");
  command.environment["HEAPLIGHT_GO_AGENT"] =
      fmt::format("{}\n{}\n{}\n{}\n{:d}\n{}{}", path_of(reports_), path_of(controls_), order.rate, order.test,
                  order.warms_up, order.iterations, settings ? "\n" + *settings : "");
  // The last value of a setting wins. A depth of 1024, which the runtime allows, crashes it.
  command.environment["GODEBUG"] = fmt::format("{}memprofilerate={},profstackdepth={}", settings ? *settings + "," : "",
                                               order.test.empty() ? order.rate : 0, deepest_stack);
  return command;
}

void AgentLink::read(const std::function<void(Message)>& on_message) {
  struct stat file{};
  if (fstat(reports_.get(), &file) != 0) return;
  // A piece at a time, and only up to here: the program may write without end.
  for (off_t done = lseek(reports_.get(), 0, SEEK_CUR); done < file.st_size;) {
    const std::size_t kept = unread_.size();
    unread_.resize(kept + std::min(static_cast<std::size_t>(file.st_size - done), limits::mebibyte));
    const ssize_t size = std::max<ssize_t>(::read(reports_.get(), &unread_[kept], unread_.size() - kept), 0);
    unread_.resize(kept + static_cast<std::size_t>(size));
    if (size == 0) break;
    done += size;
    // So that a long run holds no more memory than a short one.
    fallocate(reports_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, done);
    if (!is_damaged_) hand_over(on_message);
    if (is_damaged_) unread_.clear();
  }
}

void AgentLink::hand_over(const std::function<void(Message)>& on_message) {
  std::string_view rest = unread_;
  for (std::uint64_t head = 0; rest.size() >= sizeof head;) {
    std::memcpy(&head, rest.data(), sizeof head);
    const std::size_t length = static_cast<std::uint32_t>(head);
    const std::uint64_t kind = head >> 32;
    is_damaged_ = length > limits::agent_message_bytes || kind == 0 || kind > UINT8_MAX;
    if (is_damaged_ || rest.size() < sizeof head + length) break;
    on_message(Message(static_cast<MessageKind>(kind), rest.substr(sizeof head, length)));
    rest.remove_prefix(sizeof head + length);
  }
  unread_.erase(0, unread_.size() - rest.size());
}

void AgentLink::send(Control control) { std::ignore = write(controls_.get(), &control, sizeof control); }

}  // namespace heaplight::runners::go
