#include "tests/runners/dotnet/metadata/specimen.h"

#include <functional>
#include <stdexcept>

#include "runners/process/tool.h"
#include "runners/storage/folder_lock.h"
#include "runners/storage/text_file.h"
#include "runners/words.h"
#include "tests/runners/listening_host.h"
#include "tests/support/tools.h"

namespace heaplight::runners::dotnet {
namespace {

namespace fs = std::filesystem;

std::string output_of(const Command& command) {
  std::string output;
  Child child(command, [&](std::string_view text) { output += text; });
  std::optional<ExitStatus> status;
  while (!status) status = child.wait_for(std::chrono::seconds(1));
  if (!status->succeeded()) throw std::runtime_error("dotnet " + describe(*status) + ":\n" + output);
  return output;
}

/// Returns what tells this version of the sources from others.
std::string copy_sources(const fs::path& folder) {
  std::string all;
  for (const char* name : {"Specimen.csproj", "Oracle.cs", "Shop.cs"}) {
    const std::string text =
        read_text(fs::path(HEAPLIGHT_SOURCE_DIR "/tests/runners/dotnet/metadata/specimen") / name).value();
    if (read_text(folder / name) != text) write_text(folder / name, text);
    all += text;
  }
  return std::to_string(std::hash<std::string>()(all));
}

std::vector<Token> tokens_from(std::uint32_t first, const std::function<bool(Token)>& has_name) {
  std::vector<Token> tokens;
  for (std::uint32_t token = first; has_name(Token{token}); ++token) tokens.push_back(Token{token});
  return tokens;
}

}  // namespace

fs::path specimen(const std::string& configuration) {
  const fs::path folder = test::heaplight_binary().parent_path().parent_path() / "tests/dotnet_specimen";
  test::ListeningHost host;
  const FolderLock lock = FolderLock::acquire(folder, host);
  const std::string version = copy_sources(folder);
  const fs::path output = folder / "bin" / configuration;
  if (read_text(output / "version") != version) {
    output_of({{"dotnet", "build", "--disable-build-servers", "-c", configuration, "-o", output}, folder});
    write_text(output / "version", version);
  }
  return output / "Specimen.dll";
}

OracleAnswer ask_oracle(const std::string& question, const std::string& assembly) {
  const std::vector<std::string> lines = split(output_of({{"dotnet", specimen(), question, assembly}}), "\n");
  return {lines.at(0), {lines.begin() + 1, lines.end()}};
}

std::vector<Token> types_of(const Assembly& assembly) {
  return tokens_from(0x0200'0001, [&](Token type) { return assembly.type_name(type, {}).has_value(); });
}

std::vector<Token> methods_of(const Assembly& assembly) {
  return tokens_from(0x0600'0001, [&](Token method) { return assembly.method_name(method).has_value(); });
}

}  // namespace heaplight::runners::dotnet
