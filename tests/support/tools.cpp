#include "tests/support/tools.h"

#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <string>

namespace heaplight::test {

std::filesystem::path heaplight_binary() { return HEAPLIGHT_BINARY_DIR "/bin/heaplight"; }

bool is_on_path(std::string_view program) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

bool is_ci() {
  const char* value = std::getenv("CI");
  return value != nullptr && std::string_view(value) == "true";
}

}  // namespace heaplight::test
