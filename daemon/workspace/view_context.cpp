#include "daemon/workspace/view_context.h"

#include <functional>
#include <memory>
#include <utility>

#include "daemon/workspace/disassembler.h"
#include "daemon/workspace/source_files.h"

namespace heaplight::workspace {

views::Context view_context(const profile::Profile& profile, std::vector<std::string> folders,
                            profile::SourcePathMap source_path, const std::stop_token& stop) {
  return {stop,
          std::bind_front(&SourceFiles::text, std::make_shared<SourceFiles>(std::move(folders), profile.start_unix_ms)),
          std::bind_front(&Disassembler::machine_code,
                          std::make_shared<Disassembler>(profile.start_unix_ms, std::move(source_path), stop))};
}

}  // namespace heaplight::workspace
