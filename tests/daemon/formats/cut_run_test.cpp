// A run file that ends early, as after a kill, a full disk or a broken copy.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "daemon/workspace/recording.h"
#include "tests/daemon/detailed_run.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/formats/imported.h"
#include "tests/support/scratch.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

std::vector<records::Record> run_from_seed(unsigned seed) {
  std::mt19937 random(seed);
  std::string lines;
  for (int ms = 1; ms <= 6; ++ms) {
    lines += "main";
    for (auto depth = random() % 4; depth > 0; --depth) lines += fmt::format(";f{}@{}", random() % 4, 1 + random() % 9);
    lines += fmt::format(" {} {} | ms={} thread={} type=T{}\n", 100 + random() % 100'000, 1 + random() % 9, ms,
                         1 + random() % 3, random() % 3);
  }
  std::vector<records::Record> run = detailed_records_of(lines);
  add_gauge(run, "live_bytes", {0, 5000, 300});
  return run;
}

TEST(CutRun, OpensAsIncompleteOrIsRefusedAtAnyByte) {
  const Scratch folder;
  for (unsigned seed = 1; seed <= 3; ++seed) {
    const std::filesystem::path cut = write_run(folder / "a.run", run_from_seed(seed));
    const auto whole = workspace::load_profile(cut);
    ASSERT_EQ(notes_of(*whole), "");
    std::int64_t later_total = whole->metrics[0].total;
    bool was_refused = false;
    for (auto size = std::filesystem::file_size(cut); size-- > 0;) {
      SCOPED_TRACE(fmt::format("seed {}, {} bytes", seed, size));
      std::filesystem::resize_file(cut, size);
      std::shared_ptr<const profile::Profile> part;
      const std::string error = error_of([&] { part = workspace::load_profile(cut); });
      if (!part) {
        ASSERT_THAT(error, testing::HasSubstr(size == 0 ? "is empty" : "was cut off before its first record"));
        was_refused = true;
        continue;
      }
      ASSERT_FALSE(was_refused) << "Only a file without a whole header is refused.";
      ASSERT_FALSE(part->outcome);
      ASSERT_THAT(notes_of(*part), testing::HasSubstr("incomplete"));
      ASSERT_EQ(part->notes.back().level, messages::NoteLevel::undercount);
      ASSERT_LE(part->metrics[0].total, later_total);
      later_total = part->metrics[0].total;
    }
    EXPECT_EQ(later_total, 0);
  }
}

}  // namespace
}  // namespace heaplight::test
