#include "daemon/workspace/editing/watch_store.h"

#include <nlohmann/json.hpp>
#include <system_error>

#include "protocol/generated/messages_json.h"
#include "runners/storage/text_file.h"
#include "runners/storage/user_folders.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

fs::path folder_for(const fs::path& workspace) {
  return runners::state_folder() / "watched" / runners::name_for(workspace);
}

std::optional<messages::ProfileTestParams> read_test(const fs::path& file) {
  try {
    const messages::Json json = messages::Json::parse(runners::read_text(file).value_or(""));
    return messages::decoded<messages::ProfileTestParams>({json, "test"});
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<messages::ProfileTestParams> recall_watched(const fs::path& workspace) {
  std::vector<messages::ProfileTestParams> tests;
  try {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_for(workspace))) {
      if (entry.path().extension() != ".json") continue;
      if (auto test = read_test(entry.path())) tests.push_back(std::move(*test));
    }
  } catch (const std::exception&) {
    // Most workspaces have no such folder.
    return tests;
  }
  return tests;
}

void remember_watched(const fs::path& workspace, const std::string& test_id, const messages::ProfileTestParams& test) {
  runners::write_text(folder_for(workspace) / (test_id + ".json"), messages::to_json_text(test));
}

void forget_watched(const fs::path& workspace, const std::string& test_id) {
  std::error_code ignored;
  fs::remove(folder_for(workspace) / (test_id + ".json"), ignored);
}

}  // namespace heaplight::workspace
