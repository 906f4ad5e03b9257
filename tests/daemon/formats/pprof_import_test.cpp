// pprof's protobuf form, in the shapes that Go does not write. go_oracle_test.cpp has those that it does.
#include <gmock/gmock.h>

#include <random>

#include "daemon/formats/pprof/profile.pb.h"
#include "tests/daemon/formats/imported.h"

namespace heaplight::test {
namespace {

namespace pprof = formats::pprof;
using testing::AnyOf;
using testing::HasSubstr;

class PprofImport : public testing::Test {
 protected:
  PprofImport() {
    text("");
    add_type("space", "bytes");
  }

  int text(const std::string& value) {
    file.add_strings(value);
    return file.strings_size() - 1;
  }

  void add_type(const std::string& name, const std::string& unit) {
    pprof::ValueType& type = *file.add_sample_types();
    type.set_name(text(name));
    type.set_unit(text(unit));
  }

  /// The caller comes last.
  std::uint64_t location(const std::vector<std::string>& functions) {
    pprof::Location& added = *file.add_locations();
    // Ids need not be small or in order.
    added.set_id(file.locations_size() % 2 == 0 ? UINT64_MAX - file.locations_size() : file.locations_size());
    for (const std::string& name : functions) {
      pprof::Function& function = *file.add_functions();
      function.set_id(file.functions_size());
      function.set_name(text(name));
      added.add_lines()->set_function_id(function.id());
    }
    return added.id();
  }

  pprof::Sample& sample(const std::vector<std::uint64_t>& leaf_first, const std::vector<std::int64_t>& values) {
    pprof::Sample& added = *file.add_samples();
    for (const std::uint64_t id : leaf_first) added.add_location_ids(id);
    for (const std::int64_t value : values) added.add_values(value);
    return added;
  }

  std::shared_ptr<const profile::Profile> read() { return imported(file.SerializeAsString()); }
  std::string error() { return import_error(file.SerializeAsString()); }

  pprof::Profile file;
};

TEST_F(PprofImport, PutsInlinedFunctionsUnderTheirCallerGzippedOrNot) {
  sample({location({"abs", "norm", "loop"}), location({"main"})}, {5});
  file.mutable_locations()->rbegin()->mutable_lines()->rbegin()->set_line(7);
  const std::string stacks = stacks_of(*read());
  EXPECT_THAT(stacks, "main@7;loop;~norm;~abs 5\n");
  EXPECT_EQ(stacks_of(*imported(gzipped(file.SerializeAsString()))), stacks);
}

TEST_F(PprofImport, DefaultsToTheNamedSampleTypeOrElseTheLast) {
  add_type("delay", "nanoseconds");
  add_type("delay", "");
  sample({}, {1, 2, 3});
  EXPECT_EQ(metrics_of(*read()), "delay_2/count=3 space/bytes=1 delay/nanoseconds=2");
  file.set_default_sample_type(text("delay"));
  EXPECT_EQ(metrics_of(*read()), "delay/nanoseconds=2 space/bytes=1 delay_2/count=3");
}

TEST_F(PprofImport, KeepsNegativeValuesAndSamplesWithNoStack) {
  add_type("inuse_space", "bytes");
  sample({location({"freed"})}, {-7, -7});
  sample({}, {3, 3});
  for (const char* metric : {"space", "inuse_space"}) EXPECT_EQ(stacks_of(*read(), metric), "[no stack] 3\nfreed -7\n");
}

TEST_F(PprofImport, NamesAFrameWithNoSymbolByModuleAndAddress) {
  pprof::Mapping& mapping = *file.add_mappings();
  mapping.set_id(9);
  mapping.set_start(0x7F0000001000);
  mapping.set_file_offset(0x2000);
  mapping.set_path(text("/opt/libshop.so"));
  sample({location({})}, {1});
  file.mutable_locations(0)->set_mapping_id(9);
  file.mutable_locations(0)->set_address(0x7F0000001234);
  const auto profile = read();
  EXPECT_EQ(function_named(*profile, "libshop.so+0x2234").module, "libshop.so");
  EXPECT_EQ(profile->frames[profile->stacks[profile->sites[profile::SiteId{1}].stack].frame].address, 0x2234);
}

TEST_F(PprofImport, EndsStacksAtDroppedFramesButNotAtTheirRoot) {
  file.set_drop_frames(text(R"(malloc|rt\..*|operator\(\))"));
  file.set_keep_frames(text(R"(rt\.call)"));
  const std::uint64_t main = location({"main"});
  sample({location({"mmap"}), location({"malloc(unsigned long)"}), main, location({"rt.start"})}, {1});
  sample({location({"mmap"}), location({"malloc", "make"}), main}, {2});
  sample({location({"my_malloc"}), location({"rt.call"}), main}, {3});
  sample({location({"operator()(int)"}), main}, {4});
  EXPECT_EQ(stacks_of(*read()), "main 4\nmain;make 2\nmain;rt.call;my_malloc 3\nrt.start;main 1\n");

  file.set_drop_frames(text("(malloc"));
  EXPECT_THAT(stacks_of(*read()), HasSubstr("main;make;~malloc;mmap 2\n"));
  EXPECT_THAT(notes_of(*read()), HasSubstr("every frame is shown"));
}

TEST_F(PprofImport, KnowsSizesOnlyIfEverySampleHasABytesLabel) {
  pprof::Label& label = *sample({}, {1}).add_labels();
  label.set_key(text("bytes"));
  label.set_number(129);
  EXPECT_TRUE(read()->knows_sizes);
  EXPECT_EQ(read()->sites[profile::SiteId{1}].size_class, 8);
  sample({}, {1});
  EXPECT_FALSE(read()->knows_sizes);
}

TEST_F(PprofImport, LabelsSampledValuesAsEstimates) {
  file.set_period(10'000'000);
  file.mutable_period_type()->set_unit(text("bytes"));
  EXPECT_EQ(read()->sample_bytes, 10'000'000);
  file.mutable_period_type()->set_unit(text("nanoseconds"));
  EXPECT_EQ(read()->sample_bytes, 0);
  EXPECT_EQ(notes_of(*read()), "The values are estimates, from one sample every 10 ms.\n");
}

TEST_F(PprofImport, RefusesAFileThatContradictsItself) {
  sample({location({"main"})}, {1});
  const pprof::Profile sound = file;
  const auto check_error = [&](const std::string& message) {
    EXPECT_THAT(error(), HasSubstr(message));
    file = sound;
  };
  sample({99}, {1});
  check_error("a location that it does not define");
  sample({}, {1, 2});
  check_error("different numbers of values");
  add_type("extra", "count");
  check_error("one value for each sample type");
  file.mutable_functions(0)->set_name(-1);
  check_error("a name that it does not define");
  file.mutable_functions(0)->set_id(5);
  check_error("a function that it does not define");
  *file.add_locations() = sound.locations(0);
  check_error("two locations have one id");
}

TEST_F(PprofImport, RefusesEveryCutAndSurvivesAnyDamage) {
  sample({location({"leaf", "caller"}), location({"main"})}, {300});
  const std::string whole = file.SerializeAsString();
  for (std::size_t size = 3; size < whole.size(); ++size) {
    EXPECT_THAT(import_error(whole.substr(0, size)), HasSubstr("in was cut off")) << size;
  }
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    std::string damaged = whole;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    EXPECT_THAT(import_error(damaged), AnyOf("no error", HasSubstr("in ")));
  }
}

}  // namespace
}  // namespace heaplight::test
