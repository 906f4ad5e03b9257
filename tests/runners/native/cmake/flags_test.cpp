#include "runners/native/cmake/flags.h"

#include <gtest/gtest.h>

#include "runners/native/cmake/private_options.h"

namespace heaplight::runners::native::cmake {
namespace {

TEST(Flags, TheLastWordOnDebugInformationCounts) {
  for (const char* flags : {"-g", "-O2 -g1", "-ggdb3", "-gdwarf-4", "-gline-tables-only", "-g0 -g"}) {
    EXPECT_TRUE(fitness_of(flags, "").has_debug_information) << flags;
  }
  for (const char* flags : {"", "-O3", "-g -g0", "-gz -gsplit-dwarf", "-DFLAG=-g"}) {
    EXPECT_FALSE(fitness_of(flags, "").has_debug_information) << flags;
  }
}

TEST(Flags, StrippingUndoesDebugInformation) {
  for (const char* flags : {"-s", "-Wl,-O1,--strip-all", "-Xlinker -S"}) {
    EXPECT_FALSE(fitness_of("-g", flags).has_debug_information) << flags;
  }
  EXPECT_EQ(without_stripping("-O2 -s -Wl,-O1,-s -Wl,-S -Xlinker --strip-debug -g0 -shared"), "-O2 -Wl,-O1 -shared");
}

TEST(Flags, OnlyWhatReplacesTheAllocatorIsAnObstacle) {
  EXPECT_EQ(fitness_of("", "-fsanitize=undefined,address").obstacle, "-fsanitize=address");
  EXPECT_EQ(fitness_of("", "-pthread -static").obstacle, "-static");
  EXPECT_EQ(fitness_of("", "-fsanitize=undefined -static-libstdc++").obstacle, "");
  EXPECT_EQ(fitness_of("", "-fsanitize=thread -fno-sanitize=thread").obstacle, "");
}

std::string private_options_of(std::string_view cache) {
  std::string text;
  for (const auto& [name, entry] : private_options(parse_cache(cache), "/app/build").entries) {
    if (name != "CMAKE_STRIP") text += name + '=' + entry.value + '\n';
  }
  return text;
}

TEST(PrivateOptions, KeepWhatTheUserChoseAndNoPlaceThatIsWrittenTo) {
  EXPECT_EQ(private_options_of("//A comment: with=signs\n"
                               "\"A:B\":STRING='x=y '\n"
                               "CMAKE_BUILD_TYPE:STRING=Release\n"
                               "CMAKE_EXE_LINKER_FLAGS:STRING=-s -pthread\n"
                               "CMAKE_RUNTIME_OUTPUT_DIRECTORY:PATH=/app/bin\n"
                               "CMAKE_TOOLCHAIN_FILE:FILEPATH=/app/build/toolchain.cmake\n"
                               "GENERATED_HEADERS:PATH=/app/build/generated\n"
                               "HAVE_THREADS:INTERNAL=1\n"
                               "ZLIB:FILEPATH=ZLIB-NOTFOUND\n"),
            "A:B=x=y \n"
            "CMAKE_BUILD_TYPE=RelWithDebInfo\n"
            "CMAKE_EXE_LINKER_FLAGS=-pthread\n"
            "CMAKE_TOOLCHAIN_FILE=/app/build/toolchain.cmake\n");
}

TEST(PrivateOptions, KeepTheBuildTypeThatConanInstalledFor) {
  EXPECT_EQ(private_options_of("CMAKE_BUILD_TYPE:STRING=Release\nCMAKE_TOOLCHAIN_FILE:FILEPATH=/conan_toolchain.cmake"),
            "CMAKE_BUILD_TYPE=Release\nCMAKE_TOOLCHAIN_FILE=/conan_toolchain.cmake\n");
}

}  // namespace
}  // namespace heaplight::runners::native::cmake
