#include "tests/runners/dotnet/metadata/specimen.h"

#include <functional>

#include "runners/text/words.h"
#include "tests/runners/dotnet/built_once.h"
#include "tests/runners/output_of.h"

namespace heaplight::runners::dotnet {
namespace {

namespace fs = std::filesystem;

std::vector<Token> tokens_from(std::uint32_t first, const std::function<bool(Token)>& has_name) {
  std::vector<Token> tokens;
  for (std::uint32_t token = first; has_name(Token{token}); ++token) tokens.push_back(Token{token});
  return tokens;
}

}  // namespace

fs::path specimen(const std::string& configuration) {
  return built_once("metadata/specimen", configuration) / "Specimen.dll";
}

OracleAnswer ask_oracle(const std::string& question, const std::string& assembly) {
  const std::vector<std::string> lines = split(test::output_of({{"dotnet", specimen(), question, assembly}}), "\n");
  return {lines.at(0), {lines.begin() + 1, lines.end()}};
}

std::vector<Token> types_of(const Assembly& assembly) {
  return tokens_from(0x0200'0001, [&](Token type) { return assembly.type_name(type, {}).has_value(); });
}

std::vector<Token> methods_of(const Assembly& assembly) {
  return tokens_from(0x0600'0001, [&](Token method) { return assembly.method_name(method).has_value(); });
}

}  // namespace heaplight::runners::dotnet
