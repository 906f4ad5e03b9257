// Decodes a function from the binary that a profile names. One thread at a time may use it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <utility>

#include "daemon/profile/builder.h"
#include "daemon/views/context.h"

namespace heaplight::workspace {

class Disassembler {
 public:
  /// `run_start_unix_ms` is 0 when unknown.
  Disassembler(std::int64_t run_start_unix_ms, profile::SourcePathMap source_path, std::stop_token stop);
  ~Disassembler();
  Disassembler(const Disassembler&) = delete;
  Disassembler& operator=(const Disassembler&) = delete;

  /// As views::Context describes it. A binary that is gone, or is of another build, gives only a problem.
  views::MachineCode machine_code(const profile::Function& function, std::span<const std::uint64_t> addresses);

 private:
  class Module;

  std::int64_t run_start_unix_ms_;
  profile::SourcePathMap source_path_;
  std::stop_token stop_;
  std::map<std::pair<std::string, std::string>, std::unique_ptr<Module>> modules_;  ///< By path and build id.
};

}  // namespace heaplight::workspace
