#include "runners/native/framework_choice.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "runners/native/catch2/catch2.h"
#include "runners/native/doctest/doctest.h"
#include "runners/native/gtest/gtest.h"
#include "runners/native/symbols/elf_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::native {
namespace {

struct Candidate {
  const Framework* framework;
  /// The starts of the symbols that register and that list tests. An optimizer may have left only one.
  std::array<std::string_view, 2> symbols;
  std::string_view header;  ///< A part of its name.
  bool is_linked = false;
};

}  // namespace

const Framework& framework_of(const std::filesystem::path& executable, std::string_view text) {
  std::array candidates{
      Candidate{
          &gtest::framework(), {"_ZN7testing8internal23MakeAndRegisterTestInfo", "_ZN7testing8UnitTest"}, "gtest"},
      Candidate{&catch2::version_3(),
                {"_ZN5Catch7AutoRegC1ENS_6Detail", "_ZNK5Catch12TestRegistry11getAllInfos"},
                "catch2/catch_"},
      Candidate{&catch2::version_2(),
                {"_ZN5Catch7AutoRegC1EPNS_12ITestInvoker", "_ZTVN5Catch17ListeningReporter"},
                "catch.hpp"},
      Candidate{&doctest::framework(),
                {"_ZN7doctest6detail7regTest", "_ZTVN7doctest12_GLOBAL__N_115ConsoleReporter"},
                "doctest"},
  };
  if (const auto file = ElfFile::open(executable)) {
    file->for_each_symbol([&](const ElfSymbol& symbol) {
      for (Candidate& candidate : candidates) {
        for (const std::string_view start : candidate.symbols) candidate.is_linked |= symbol.name.starts_with(start);
      }
    });
  }
  const std::vector<Token> tokens = tokenize(text);
  const auto evidence = [&](const Candidate& candidate) {
    const bool is_included = std::ranges::any_of(tokens, [&](const Token& token) {
      return token.kind == Token::Kind::include && contains(token.text, candidate.header);
    });
    return std::tuple(candidate.is_linked, !candidate.framework->definitions_in(text).empty(), is_included);
  };
  if (std::ranges::count(candidates, true, &Candidate::is_linked) == 1) {
    return *std::ranges::find(candidates, true, &Candidate::is_linked)->framework;
  }
  return *std::ranges::max_element(candidates, {}, evidence)->framework;
}

}  // namespace heaplight::runners::native
