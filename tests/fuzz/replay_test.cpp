// Replays the fuzzer's seeds, and all that it has ever found.
#include <gmock/gmock.h>

#include "protocol/file.h"
#include "tests/fuzz/target.h"

namespace heaplight::fuzz {
namespace {

namespace fs = std::filesystem;

const fs::path inputs_folder = HEAPLIGHT_SOURCE_DIR "/tests/fuzz/inputs";

class Replay : public testing::TestWithParam<std::string> {};

TEST_P(Replay, BreaksNoRule) {
  const Target target = targets().at(GetParam());
  int understood = 0;
  for (const fs::path& file : fs::directory_iterator(inputs_folder / GetParam())) {
    EXPECT_NO_THROW(understood += target(InputFile(file).read_rest()) ? 1 : 0) << file;
  }
  EXPECT_GT(understood, 0) << "No input gets far enough for the fuzzer to start from.";
  EXPECT_NO_THROW(target(""));
}

std::vector<std::string> target_names() {
  std::vector<std::string> all;
  for (const auto& [name, target] : targets()) all.push_back(name);
  return all;
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Replay, testing::ValuesIn(target_names()), [](const auto& name) { return name.param; });

TEST(Fuzz, HasATargetForEachFolderOfInputs) {
  std::vector<std::string> folders;
  for (const fs::path& folder : fs::directory_iterator(inputs_folder)) folders.push_back(folder.filename());
  EXPECT_THAT(folders, testing::UnorderedElementsAreArray(target_names()));
}

}  // namespace
}  // namespace heaplight::fuzz
