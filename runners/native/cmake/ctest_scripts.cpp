#include "runners/native/cmake/ctest_scripts.h"

#include <fmt/format.h>

#include <array>
#include <set>

#include "runners/native/cmake/list_file.h"
#include "runners/storage/paths.h"
#include "runners/storage/text_file.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::cmake {
namespace {

bool only_declares(const ListCommand& command) {
  constexpr std::array<std::string_view, 8> names = {
      "add_test", "set_tests_properties", "set_directory_properties", "set", "if", "elseif", "else", "endif"};
  return std::ranges::count(names, command.name) > 0;
}

/// With DISCOVERY_MODE PRE_TEST, CTest loads such a module to ask the executable for its tests.
bool is_discovery_module(const fs::path& script) {
  return script.filename() == "GoogleTestAddTests.cmake" || script.filename() == "CatchAddTests.cmake";
}

/// GoogleTest prints a parameter's address or bytes into its test's name, and they differ in every discovery.
std::string without_addresses(std::string script) {
  constexpr std::string_view digits = "0123456789abcdefABCDEF";
  for (std::size_t at = 0; (at = script.find("0x", at)) != std::string::npos;) {
    at += 2;
    const std::size_t size = std::min(script.find_first_not_of(digits, at), script.size()) - at;
    // As long as an address in user space.
    if (size == 12) script.replace(at, size, size, '0');
  }
  constexpr std::string_view dump = "-byte object <";
  for (std::size_t at = 0; (at = script.find(dump, at)) != std::string::npos;) {
    at += dump.size();
    const std::size_t size = std::min(script.find_first_not_of("0123456789ABCDEF-. ", at), script.size()) - at;
    script.replace(at, size, size, '0');
  }
  return script;
}

class Stamp {
 public:
  explicit Stamp(fs::path executable) : executable_(std::move(executable)) {}

  /// False if the script, or one that it reads, does more than declare tests.
  bool add(const fs::path& script) {
    if (is_discovery_module(script) || !seen_.insert(tidy(script)).second) return true;
    const std::string content = read_text(script).value_or("");
    text += fmt::format("{}\n{}\n{}", script.string(), content.size(), without_addresses(content));
    return !contains(content, "ENV{") && std::ranges::all_of(parse_list_file(content), [&](const ListCommand& command) {
      return add(command, script.parent_path());
    });
  }

  std::string text;

 private:
  bool add(const ListCommand& command, const fs::path& folder) {
    if (command.name.ends_with("_discover_tests_impl")) {
      std::error_code ignored;
      text += std::to_string(fs::last_write_time(executable_, ignored).time_since_epoch().count());
      return true;
    }
    for (std::size_t index = 1; index < command.arguments.size(); ++index) {
      std::error_code ignored;
      if (command.arguments[index - 1] == "EXISTS") text += fs::exists(command.arguments[index], ignored) ? '1' : '0';
    }
    if (command.name != "include" && command.name != "subdirs") return only_declares(command);
    if (command.arguments.size() != 1) return false;
    // A multi-config build has a script for each configuration.
    constexpr std::string_view configuration = "${CTEST_CONFIGURATION_TYPE}.cmake";
    const std::string& name = command.arguments.front();
    if (name.ends_with(configuration))
      return add_all_named(folder / name.substr(0, name.size() - configuration.size()));
    if (contains(name, "$")) return false;
    if (command.name == "subdirs") return add(folder / name / "CTestTestfile.cmake");
    // Any other name is that of a module, which CTest looks for elsewhere.
    return name.ends_with(".cmake") && add(folder / name);
  }

  bool add_all_named(const fs::path& start) {
    return std::ranges::all_of(entries_of(start.parent_path()), [&](const fs::path& entry) {
      return !entry.native().starts_with(start.native()) || entry.extension() != ".cmake" || add(entry);
    });
  }

  fs::path executable_;
  std::set<fs::path> seen_;
};

}  // namespace

std::optional<std::string> stamp_of_tests(const fs::path& folder, const fs::path& executable) {
  Stamp stamp(executable);
  if (!stamp.add(folder / "CTestTestfile.cmake")) return std::nullopt;
  return std::move(stamp.text);
}

}  // namespace heaplight::runners::native::cmake
