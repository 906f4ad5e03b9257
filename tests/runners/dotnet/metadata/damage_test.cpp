#include <gmock/gmock.h>
#include <sys/stat.h>

#include <random>

#include "protocol/text.h"
#include "runners/storage/text_file.h"
#include "tests/runners/dotnet/metadata/specimen.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace heaplight::runners::dotnet {
namespace {

void check_fit_for_a_frame(const std::string& name) {
  if (name.find_first_of(";\n") != std::string::npos || valid_utf8(name) != name) ADD_FAILURE() << name;
}

/// Asks all that can be asked, and returns how many of the methods have a line.
std::size_t read_everything(const Assembly& assembly, const std::vector<Token>& types,
                            const std::vector<Token>& methods) {
  std::ignore =
      std::tuple(assembly.version_id(), assembly.references(), assembly.target_framework(), assembly.is_optimized(),
                 assembly.source_files(), assembly.find_type("Shop.Work"), assembly.find_type("Shop.Derived+Inner"));
  const std::vector<std::string> arguments{"int", "string"};
  for (const Token type : types) {
    check_fit_for_a_frame(assembly.type_name(type, {}).value_or(""));
    check_fit_for_a_frame(assembly.type_name(type, arguments).value_or(""));
  }
  std::size_t placed = 0;
  for (const Token method : methods) {
    check_fit_for_a_frame(assembly.method_name(method).value_or(MethodName()).full_name);
    placed += assembly.position_at(method, 9) ? 1 : 0;
  }
  return placed;
}

std::string damaged(std::string bytes, std::mt19937& random) {
  if (random() % 8 == 0) return bytes.substr(0, random() % bytes.size());
  for (auto count = 1 + random() % 32; count > 0; --count) {
    char& byte = bytes[random() % bytes.size()];
    // A small step keeps an index within its table, where it can make a cycle.
    byte = static_cast<char>(random() % 2 == 0 ? random() : byte + random() % 9 - 4);
  }
  return bytes;
}

TEST(DamagedAssembly, IsReadAsFarAsItMakesSense) {
  REQUIRE_TOOL("dotnet");
  const test::Scratch scratch;
  std::mt19937 random(7);
  const std::string pdb = read_text(specimen().replace_extension(".pdb")).value();
  for (const char* configuration : {"Release", "Debug"}) {
    const std::string bytes = read_text(specimen(configuration)).value();
    const auto whole = Assembly::open(specimen(configuration));
    const std::vector<Token> types = types_of(*whole);
    const std::vector<Token> methods = methods_of(*whole);
    std::size_t refused = 0;
    std::size_t placed = 0;
    for (int round = 0; round < 300; ++round) {
      scratch.write("Specimen.pdb", damaged(pdb, random));
      const auto assembly = Assembly::open(scratch.write("Specimen.dll", damaged(bytes, random)));
      refused += assembly ? 0 : 1;
      placed += assembly ? read_everything(*assembly, types, methods) : 0;
    }
    EXPECT_GT(refused, 0);
    EXPECT_GT(placed, 0);
  }
}

TEST(DamagedAssembly, OtherFilesAreNone) {
  const test::Scratch scratch;
  ASSERT_EQ(mkfifo((scratch / "pipe.dll").c_str(), 0600), 0);
  for (const std::filesystem::path& file :
       {scratch / "missing.dll", scratch / "pipe.dll", scratch.path(), scratch.write("empty.dll", ""),
        scratch.write("text.dll", "MZ" + std::string(500, 'x')), std::filesystem::path("/proc/self/exe")}) {
    EXPECT_FALSE(Assembly::open(file)) << file;
  }
}

}  // namespace
}  // namespace heaplight::runners::dotnet
