// The program in specimen/, which is both what the tests read and their oracle.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/dotnet/metadata/assembly.h"

namespace heaplight::runners::dotnet {

/// The assembly. "Release" has its PDB beside it and "Debug" within. The first test to ask builds it for all.
std::filesystem::path specimen(const std::string& configuration = "Release");

struct OracleAnswer {
  std::filesystem::path assembly;
  std::vector<std::string> lines;
};

/// `assembly` is a path or "corelib".
OracleAnswer ask_oracle(const std::string& question, const std::string& assembly);

/// Those of all its types, or methods, up to the first that has no name.
std::vector<Token> types_of(const Assembly& assembly);
std::vector<Token> methods_of(const Assembly& assembly);

}  // namespace heaplight::runners::dotnet
