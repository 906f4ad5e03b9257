// The cache's build folders are bounded.
#include "runners/storage/old_folders.h"

#include "runners/storage/folder_lock.h"
#include "tests/daemon/faults/faults.h"
#include "tests/support/tools.h"

namespace heaplight::test {
namespace {

using OldFolders = Faults;

TEST_F(OldFolders, GoUnlessTheyWereUsedLatelyOrAreInUse) {
  check_script("for n in 1 2 3 4 5 6; do mkdir -p builds/$n/objects; touch -d \"$n days ago\" builds/$n; done", 0);
  const auto building = runners::FolderLock::try_acquire(folder / "builds/4");
  auto running = runners::FolderLock::try_acquire(folder / "builds/5");
  ASSERT_TRUE(building && running);
  if (running) running->release();
  runners::mark_as_used(folder / "builds/6");
  runners::remove_old_folders(folder / "builds", 2);
  EXPECT_EQ(check_script("ls builds | xargs", 0), "1 4 5 6\n");
  EXPECT_TRUE(runners::FolderLock::try_acquire(folder / "builds/5"));
  EXPECT_FALSE(runners::FolderLock::try_acquire(folder / "builds/3"));

  running.reset();
  runners::remove_old_folders(folder / "builds", 2);
  EXPECT_EQ(check_script("ls builds | xargs", 0), "1 4 6\n");
}

TEST_F(OldFolders, OfPrivateBuildsGoWhenAnotherIsMade) {
  REQUIRE_TOOL("cmake");
  check_script("for n in $(seq 20); do b=.cache/heaplight/builds/$n; mkdir -p $b; touch -d \"$n days ago\" $b; done",
               0);
  check_script("heaplight test app_test.cpp:7", 0);
  EXPECT_THAT(check_script("ls .cache/heaplight/builds | sort -n | xargs", 0),
              testing::MatchesRegex("[^ ]+ 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n"));
}

}  // namespace
}  // namespace heaplight::test
