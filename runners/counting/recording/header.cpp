#include "runners/counting/recording/header.h"

#include <chrono>
#include <utility>

#include "protocol/run.pb.h"

namespace heaplight::runners {

void emit_header(records::Header header, const Command& command, RunHost& host) {
  for (const std::string& argument : command.arguments) header.add_command(argument);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  header.set_start_unix_ms(std::chrono::duration_cast<std::chrono::milliseconds>(now).count());
  records::Record record;
  *record.mutable_header() = std::move(header);
  host.emit(record);
}

}  // namespace heaplight::runners
