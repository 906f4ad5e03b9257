#include "runners/counting/recording/agent_file.h"

#include <fmt/format.h>

#include "protocol/error.h"

namespace heaplight::runners {

std::filesystem::path find_agent(std::string_view file_name) {
  std::error_code error;
  const std::filesystem::path binary_folder = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  const std::filesystem::path expected = binary_folder.parent_path() / HEAPLIGHT_AGENT_DIR / file_name;
  if (!std::filesystem::exists(expected, error)) {
    throw UserError(fmt::format("Heaplight's agent is not at {}.", expected.string()),
                    "Install Heaplight again, and keep its bin and lib folders together.");
  }
  return expected;
}

}  // namespace heaplight::runners
