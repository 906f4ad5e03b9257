#pragma once

#include <filesystem>
#include <string>

#include "protocol/error.h"

namespace heaplight::workspace {

/// Does work on a copy or draft at `path`, and makes its errors speak of `name`, which is the file that the user knows.
template <class Work>
void with_stand_in(const std::filesystem::path& path, const std::string& name, Work work) {
  try {
    work();
  } catch (const UserError& error) {
    std::string cause = error.what();
    const std::size_t at = cause.find(path.native());
    if (at == std::string::npos || path == name) throw;
    throw UserError(cause.replace(at, path.native().size(), name), error.next_step());
  }
}

}  // namespace heaplight::workspace
