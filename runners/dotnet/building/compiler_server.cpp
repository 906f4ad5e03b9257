#include "runners/dotnet/building/compiler_server.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "runners/storage/user_folders.h"

namespace heaplight::runners::dotnet {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// `sign_of_life` is its scratch folder, which goes with the last of its descendants.
void keep(const fs::path& sign_of_life, std::unique_ptr<Child> build) {
  static std::mutex mutex;
  static std::map<fs::path, std::unique_ptr<Child>> builds;
  const std::scoped_lock lock(mutex);
  builds[sign_of_life] = std::move(build);
  std::erase_if(builds, [](const auto& entry) {
    std::error_code ignored;
    return !fs::exists(entry.first, ignored);
  });
}

}  // namespace

ToolResult run_keeping_compiler_server(Command build, RunHost& host) {
  static std::atomic<int> count = 0;
  throw_if_stopped(host);
  build.grace = 2s;
  build.scratch_folder = cache_folder() / "dotnet" / fmt::format("build-{}-{}", getpid(), ++count);
  fs::remove_all(build.scratch_folder);
  ToolResult result;
  auto child = std::make_unique<Child>(build, [&](std::string_view text) {
    host.build_output(text);
    keep_output(result.output, text, ToolOutput::shown);
  });
  std::optional<ExitStatus> status;
  while (!(status = child->wait_for(20ms))) {
    if (host.stop_level() != StopLevel::none) child->stop(StopLevel::terminate);
  }
  throw_if_stopped(host);
  result.status = *status;
  keep(build.scratch_folder, std::move(child));
  return result;
}

}  // namespace heaplight::runners::dotnet
