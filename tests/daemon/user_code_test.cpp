// Whose code is whose, what the user can say about that, and which source may be read.
#include <gmock/gmock.h>

#include "daemon/views/tree.h"
#include "daemon/workspace/recording.h"
#include "daemon/workspace/settings.h"
#include "daemon/workspace/view_context.h"
#include "tests/daemon/folded_run.h"
#include "tests/daemon/view_outline.h"
#include "tests/support/scratch.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

bool is_users(const profile::UserCode& code, const std::string& file, const std::string& name = "f") {
  return code.holds({.name = name, .label = name}, file, file, false);
}

TEST(UserCode, LeavesOutVendoredFetchedAndGeneratedFiles) {
  const profile::UserCode code{"/external/shop", "/external/shop/out"};
  for (const char* file : {"/external/shop/third_party/a.c", "/external/shop/src/vendor/x/a.go",
                           "/external/shop/out/config.cpp", "/external/shop/api.pb.cc", "/external/shop/moc_window.cpp",
                           "/go/pkg/mod/x.org/y@v1.0.0/a.go", "x.org/y@v1.0.0/a.go"}) {
    EXPECT_FALSE(is_users(code, file)) << file;
  }
  for (const char* file : {"/external/shop/a.cpp", "/external/shop/vendors/a.cpp", "/external/shop/outlet/a.cpp"}) {
    EXPECT_TRUE(is_users(code, file)) << file;
  }
  EXPECT_TRUE(is_users({"/shop", "/shop"}, "/shop/a.cpp"));
}

TEST(UserCode, KnowsGosLibraryWhereverItIs) {
  EXPECT_FALSE(is_users({}, "/opt/go/src/net/http/server.go", "net/http.(*conn).serve"));
  EXPECT_FALSE(is_users({}, "runtime/proc.go", "runtime.main"));
  EXPECT_TRUE(is_users({}, "/shop/main.go", "main.main"));
  EXPECT_TRUE(is_users({}, "/shop/cart.go", "go.shop.dev/cart.Add"));
  EXPECT_FALSE(is_users({"/home/me"}, "/home/me/sdk/go1.24.1/src/sync/oncefunc.go", "main.f.OnceFunc.func1"));
  EXPECT_FALSE(is_users({"/shop"}, "_testmain.go", "main.main"));
  EXPECT_TRUE(is_users({"/shop"}, "/shop/index.go", "index.Add"));
}

class Project : public testing::Test {
 protected:
  std::shared_ptr<const profile::Profile> open(std::string_view folded, const std::string& project_root) {
    std::vector<records::Record> records = test::records_of(folded);
    records.front().mutable_header()->set_project_root(project_root);
    return build_profile([&](const records::RecordHandler& add) { std::ranges::for_each(records, add); }, {},
                         {folder / "work"});
  }

  void check_wrong(const std::string& settings, const std::string& cause) {
    folder.write("work/heaplight.toml", settings);
    EXPECT_THAT(open("f 1", "")->notes.at(0).cause, HasSubstr(cause));
  }

  std::shared_ptr<const views::SourceText> source(const std::string& file, const std::string& project_root = "") {
    return view_context(*open("f 1", project_root), {folder / "work"}).source_text(folder / file);
  }

  test::Scratch folder;
};

TEST_F(Project, AdjustsJustMyCode) {
  const fs::path file = folder.write("heaplight.toml", R"([just_my_code]
include_paths = ["third_party/ours/"]
exclude_paths = ["src/legacy", "*.inc"]
include_functions = ["boost::ours::*"]
exclude_functions = ["log::*::write"])");
  const profile::UserCode code{.project_root = folder.path(), .rules = read_settings(file).code_rules};
  EXPECT_TRUE(is_users(code, folder / "third_party/ours/a.cpp"));
  EXPECT_TRUE(is_users(code, "/usr/include/a.h", "boost::ours::f"));
  EXPECT_TRUE(is_users(code, folder / "src/legacy2/a.cpp"));
  EXPECT_FALSE(is_users(code, folder / "src/legacy/a.cpp"));
  EXPECT_FALSE(is_users(code, folder / "third_party/ours/a.inc"));
  EXPECT_FALSE(is_users(code, folder / "a.cpp", "log::File::write"));
}

TEST_F(Project, ChargesAWrapperToItsCallerBySettingsAtTheRunsRootOrAboveTheWorkspace) {
  folder.write("heaplight.toml", "allocation.wrappers = ['xmalloc']");
  folder.write("shop/heaplight.toml", "allocation.wrappers = ['gr*']");
  const auto tree_of = [&](const std::string& root) {
    return test::text_of(views::tree(*open("main;xmalloc;grow 5", root), {}));
  };
  EXPECT_EQ(tree_of(folder / "gone"), "main 5\n");
  EXPECT_EQ(tree_of(folder / "shop"), "main 5\n  xmalloc 5\n");
}

TEST_F(Project, ReadsSettingsInAnyEncoding) {
  const std::string text = "[allocation]\r\nwrappers = ['xmalloc']\r\n";
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  for (const std::string& bytes : {"\xEF\xBB\xBF" + text, wide}) {
    EXPECT_THAT(read_settings(folder.write("heaplight.toml", bytes)).code_rules.wrappers, ElementsAre("xmalloc"));
  }
}

TEST_F(Project, ReportsAWrongSettingWithItsLine) {
  check_wrong("[allocation]\n\nwrapers = []", "heaplight.toml:3: There is no setting `allocation.wrapers`.");
  check_wrong("wrappers = []", "heaplight.toml:1: There is no setting `wrappers`.");
  check_wrong("[source]\nroots = 'src'", "heaplight.toml:2: `source.roots` takes a list of strings");
  check_wrong("[source]\nroots = [\n7]", "heaplight.toml:3: `source.roots` takes");
  check_wrong("\n[source", "heaplight.toml:2: ");
}

TEST_F(Project, ReadsSourceInTheWorkspaceAndItsRoots) {
  folder.write("work/heaplight.toml", "source.roots = ['../library']");
  folder.write("work/a.cpp", "one\r\ntwo\r\n");
  folder.write("library/b.cpp", "three");
  EXPECT_THAT(source("work/a.cpp")->lines, ElementsAre("one", "two"));
  EXPECT_THAT(source("library/b.cpp")->lines, ElementsAre("three"));
  EXPECT_THAT(source("work/gone.cpp")->problem->cause, HasSubstr("There is no source file"));
}

TEST_F(Project, ReadsNothingElseWhateverTheProfileOrALinkSays) {
  folder.write("work/a.cpp", "");
  folder.write("work2/private.txt", "private");
  folder.write("work2/heaplight.toml", "source.roots = ['.']");
  fs::create_symlink("../work2/private.txt", folder / "work/link.cpp");
  for (const char* file : {"work2/private.txt", "work/../work2/private.txt", "work/link.cpp"}) {
    const auto text = source(file, folder / "work2");
    EXPECT_THAT(text->lines, testing::IsEmpty()) << file;
    EXPECT_THAT(text->problem->cause, HasSubstr("is outside the workspace"));
  }
}

TEST_F(Project, SaysThatASourceIsNewerThanTheRun) {
  const fs::path file = folder.write("work/a.cpp", "edited");
  profile::Profile old;
  old.start_unix_ms = 1;
  const views::Context context = view_context(old, {folder / "work"});
  EXPECT_THAT(context.source_text(file)->problem->cause, HasSubstr("is newer than the profile"));
  EXPECT_FALSE(context.code_at({{file, 1}}));
}

}  // namespace
}  // namespace heaplight::workspace
