// What is written for other tools, and what comes back from it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>
#include <regex>

#include "daemon/formats/folded.h"
#include "daemon/formats/pprof/writer.h"
#include "daemon/formats/speedscope.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/formats/imported.h"
#include "tests/support/user_error.h"

namespace heaplight::test {
namespace {

using nlohmann::json;
using profile::Profile;

template <class Write>
std::string exported(Write write, const Profile& profile, const std::optional<std::string>& metric = {}) {
  std::string file;
  write(profile, profile.metric(metric), [&](std::string_view piece) { file += piece; });
  return file;
}

/// With recursion, and with the same frame both inlined and not, in several modules.
std::shared_ptr<const Profile> random_profile(unsigned seed) {
  std::mt19937 random(seed);
  std::string folded;
  for (unsigned lines = 1 + random() % 300; lines > 0; --lines) {
    folded += "main@1";
    for (unsigned depth = random() % 9; depth > 0; --depth)
      folded += fmt::format(";f<{}>@{}", random() % 5, 1 + random() % 3);
    folded += fmt::format(" {} {} {}\n", std::uint64_t{random()} * (random() % 1000), random() % 3, random() % 100);
  }
  std::vector<records::Record> records = records_of(folded);
  for (records::Record& record : records) {
    for (int i = 0; i < record.frames().frames_size(); ++i) {
      records::Frame& frame = *record.mutable_frames()->mutable_frames(i);
      frame.set_is_inlined(frame.function() > 1 && random() % 2 == 0);
    }
  }
  return profile_of(records);
}

/// The same stacks without lines and inlining, which only pprof can hold.
std::string functions_only(const std::string& stacks) {
  return stacks.empty() ? "" : stacks_of(*imported(std::regex_replace(stacks, std::regex(R"(~|@\d+)"), "")));
}

std::string folded_from_speedscope(const json& file) {
  const json& sampled = file.at("profiles").at(0);
  std::string folded;
  for (std::size_t i = 0; i < sampled.at("weights").size(); ++i) {
    for (const json& frame : sampled.at("samples").at(i)) {
      folded += file.at("shared").at("frames").at(frame.get<std::size_t>()).at("name").get<std::string>() + ';';
    }
    folded += fmt::format(" {}\n", sampled.at("weights").at(i).get<std::int64_t>());
  }
  return folded;
}

TEST(Export, ThenImportKeepsEveryStacksValues) {
  for (unsigned seed = 1; seed <= 15; ++seed) {
    SCOPED_TRACE(seed);
    const auto original = random_profile(seed);
    const auto back = imported(exported(formats::write_pprof, *original));
    for (const profile::Metric& metric : original->metrics) {
      EXPECT_EQ(stacks_of(*back, metric.name), stacks_of(*original, metric.name)) << metric.name;
      EXPECT_EQ(back->metric(metric.name).kind, metric.kind) << metric.name;
    }
    const std::string expected = functions_only(stacks_of(*original));
    EXPECT_EQ(functions_only(exported(formats::write_folded, *original)), expected);
    EXPECT_EQ(functions_only(folded_from_speedscope(json::parse(exported(formats::write_speedscope, *original)))),
              expected);
  }
}

TEST(Export, PprofKeepsTheChosenMetricTheSamplingAndWhereCodeIs) {
  std::vector<records::Record> records = records_of("main@3 10 2");
  find_record(records, records::Record::kHeader).mutable_header()->set_sample_bytes(4096);
  records::Function& function =
      *find_record(records, records::Record::kFunctions).mutable_functions()->mutable_functions(0);
  function.set_full_name("main(int, char**)");
  function.set_module("/out/app");
  function.set_build_id("\x01\xFE");
  find_record(records, records::Record::kFrames).mutable_frames()->mutable_frames(0)->set_address(0x1234);

  const auto back = imported(exported(formats::write_pprof, *profile_of(records), "alloc_objects"));
  EXPECT_EQ(back->metrics.front().name, "alloc_objects");
  EXPECT_EQ(back->sample_bytes, 4096);
  const profile::Function& main = function_named(*back, "main");
  EXPECT_EQ(main.full_name, "main(int, char**)");
  EXPECT_EQ(main.module_path, "/out/app");
  EXPECT_EQ(main.build_id, "\x01\xFE");
  EXPECT_EQ(back->files[main.file], "/src/app.cpp");
  EXPECT_EQ(back->frames[back->stacks[back->sites[profile::SiteId{1}].stack].frame].address, 0x1234);
}

TEST(Export, SpeedscopeHasWhatItsSchemaRequiresWhateverTheNames) {
  const auto profile = imported("a\"\\\x1B\xFF;b 2\nb 3\n");
  EXPECT_EQ(json::parse(exported(formats::write_speedscope, *profile)), json::parse(R"({
    "$schema": "https://www.speedscope.app/file-format-schema.json",
    "exporter": "heaplight", "name": "in", "activeProfileIndex": 0,
    "shared": {"frames": [{"name": "a\"\\\u001b\ufffd"}, {"name": "b"}]},
    "profiles": [{"type": "sampled", "name": "in: samples", "unit": "none", "startValue": 0, "endValue": 5,
                  "samples": [[0, 1], [1]], "weights": [2, 3]}]})"));
}

TEST(Export, AnEmptyProfileIsAValidFile) {
  const auto empty = profile_of("");
  EXPECT_EQ(exported(formats::write_folded, *empty), "");
  EXPECT_EQ(metrics_of(*imported(exported(formats::write_pprof, *empty))), metrics_of(*empty));
  EXPECT_EQ(json::parse(exported(formats::write_speedscope, *empty))["profiles"][0]["samples"], json::array());
}

TEST(Export, KeepsADifferenceOrSaysThatItCannot) {
  const std::string stacks = "a;b 4\na;c -4\n";
  const auto difference = imported(stacks);
  EXPECT_EQ(stacks_of(*imported(exported(formats::write_folded, *difference))), stacks);
  EXPECT_EQ(stacks_of(*imported(exported(formats::write_pprof, *difference))), stacks);
  EXPECT_THAT(error_of([&] { exported(formats::write_speedscope, *difference); }),
              testing::HasSubstr("negative values"));
}

}  // namespace
}  // namespace heaplight::test
