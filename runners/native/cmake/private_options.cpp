#include "runners/native/cmake/private_options.h"

#include "runners/native/cmake/flags.h"
#include "runners/storage/paths.h"
#include "runners/text/words.h"

namespace heaplight::runners::native::cmake {
namespace {

bool is_option(const Cache::Entry& entry) {
  return entry.type != "INTERNAL" && entry.type != "STATIC" && !entry.value.ends_with("-NOTFOUND");
}

bool chooses_configurations(std::string_view name) {
  return name == "CMAKE_CONFIGURATION_TYPES" || name == "CMAKE_CROSS_CONFIGS" || name.starts_with("CMAKE_DEFAULT_");
}

bool places_output(std::string_view name) {
  return contains(name, "_OUTPUT_DIRECTORY") || name.ends_with("_OUTPUT_PATH") || name == "FETCHCONTENT_BASE_DIR";
}

/// Package managers put these in the user's build folder. Any other path into it may be written to.
bool is_input(const std::string& name, const Cache::Entry& entry) {
  if (name == "CMAKE_TOOLCHAIN_FILE" || name == "CMAKE_PREFIX_PATH" || name == "CMAKE_MODULE_PATH" ||
      name.starts_with("CMAKE_PROJECT_") || name.starts_with("FETCHCONTENT_SOURCE_DIR_") || name.ends_with("_ROOT") ||
      name.ends_with("_COMPILER") || name == "CMAKE_MAKE_PROGRAM" || name == "VCPKG_INSTALLED_DIR") {
    return true;
  }
  const auto describes_package = [](const fs::path& file) { return file.native().ends_with("onfig.cmake"); };
  return name.ends_with("_DIR") && !contains(entry.value, "/CMakeFiles/") && !contains(entry.value, "/_deps/") &&
         std::ranges::any_of(entries_of(entry.value), describes_package);
}

/// Spares a second download, and works offline.
void reuse_fetched_sources(const Cache& user_options, Cache& options) {
  constexpr std::string_view suffix = "-src";
  for (const fs::path& folder : entries_of(user_options.value("FETCHCONTENT_BASE_DIR"))) {
    std::string name = folder.filename();
    if (!name.ends_with(suffix) || entries_of(folder).empty()) continue;
    name.resize(name.size() - suffix.size());
    Cache::Entry& entry = options.entries["FETCHCONTENT_SOURCE_DIR_" + ascii_uppercase(name)];
    if (entry.value.empty()) entry = {"PATH", folder};
  }
}

bool is_for_linker_only(const std::string& flag) {
  return flag.starts_with("-l") || flag.starts_with("-L") || flag.starts_with("-Wl,") ||
         flag.starts_with("-fuse-ld=") || flag == "-rdynamic";
}

/// As one word after SHELL:, within a generator expression.
std::string as_shell_word(const std::string& flag) {
  std::string word = " ";
  for (const char letter : flag) {
    if (contains(" \t;\"'\\", {&letter, 1})) word += '\\';
    word += letter == '>' ? "$<ANGLE-R>" : letter == ';' ? "$<SEMICOLON>" : std::string(1, letter);
  }
  return word;
}

}  // namespace

Cache private_options(const Cache& user_options, const fs::path& user_folder) {
  const bool is_out_of_source = !user_folder.empty() && !is_file(user_folder / "CMakeLists.txt");
  Cache options;
  for (auto [name, entry] : user_options.entries) {
    if (!is_option(entry) || chooses_configurations(name) || places_output(name)) continue;
    const bool is_in_user_folder =
        is_out_of_source && entry.value.starts_with('/') && is_within(real(entry.value), real(user_folder));
    if (is_in_user_folder && !is_input(name, entry)) continue;
    if (name.starts_with("CMAKE_") && contains(name, "_FLAGS") && !contains(name, "STATIC_LINKER"))
      entry.value = without_stripping(entry.value);
    options.entries[name] = std::move(entry);
  }
  reuse_fetched_sources(user_options, options);

  // Conan's files describe the packages of one build type only. The private build adds -g to any type.
  const bool must_keep_type = options.value("CMAKE_TOOLCHAIN_FILE").ends_with("conan_toolchain.cmake") &&
                              !options.value("CMAKE_BUILD_TYPE").empty();
  if (!must_keep_type) options.entries["CMAKE_BUILD_TYPE"] = {"STRING", "RelWithDebInfo"};
  // A step after the link may strip the binary with this.
  options.entries["CMAKE_STRIP"] = {"STRING", "true"};
  return options;
}

void add_build_flags(const std::vector<std::string>& flags, Cache& options) {
  const auto append = [&](const char* name, const std::string& flag) {
    options.entries[name] = {"STRING", options.value(name) + as_shell_word(flag)};
  };
  for (const std::string& flag : flags) {
    const std::size_t equals = flag.find('=');
    if (!flag.starts_with("-D") || equals == std::string::npos) {
      if (!is_for_linker_only(flag)) append("HEAPLIGHT_COMPILE_FLAGS", flag);
      append("HEAPLIGHT_LINK_FLAGS", flag);
      continue;
    }
    const std::size_t colon = std::min(flag.find(':'), equals);
    Cache::Entry& entry = options.entries[flag.substr(2, colon - 2)];
    if (colon != equals) entry.type = flag.substr(colon + 1, equals - colon - 1);
    if (entry.type.empty()) entry.type = "UNINITIALIZED";
    entry.value = flag.substr(equals + 1);
  }
}

}  // namespace heaplight::runners::native::cmake
