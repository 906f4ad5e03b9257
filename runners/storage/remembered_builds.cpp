#include "runners/storage/remembered_builds.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "protocol/error.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"
#include "runners/text/words.h"

namespace heaplight::runners {

RememberedBuilds::RememberedBuilds(const std::filesystem::path& project)
    : file_(state_folder() / "chosen-builds" / name_for(project)) {}

std::vector<std::string> RememberedBuilds::labels() const { return split(read_text(file_).value_or(""), "\n"); }

void RememberedBuilds::add(const std::string& label, RunHost& host) const {
  std::vector<std::string> all = labels();
  if (!all.empty() && all.front() == label) return;
  std::erase(all, label);
  all.insert(all.begin(), label);
  try {
    write_text(file_, fmt::format("{}\n", fmt::join(all, "\n")));
  } catch (const UserError& error) {
    host.program_output(fmt::format("heaplight: The choice of build is not remembered. {}\n", error.what()));
  }
}

void RememberedBuilds::clear() const {
  std::error_code ignored;
  std::filesystem::remove(file_, ignored);
}

}  // namespace heaplight::runners
