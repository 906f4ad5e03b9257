#include "runners/native/cmake/flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "runners/text/words.h"

namespace heaplight::runners::native::cmake {
namespace {

constexpr std::string_view blanks = " \t";

bool is_linker_strip_option(std::string_view option) {
  return option == "-s" || option == "-S" || option == "--strip-all" || option == "--strip-debug";
}

bool strips(const std::string& flag) {
  return is_linker_strip_option(flag) ||
         (flag.starts_with("-Wl,") && std::ranges::any_of(split(flag, ","), is_linker_strip_option));
}

bool turns_debug_information_off(std::string_view flag) { return flag == "-g0" || flag == "-ggdb0"; }

/// Others that start with -g, such as -gz and -gsplit-dwarf, only say how to write it.
bool turns_debug_information_on(std::string_view flag) {
  const std::string_view stem = flag.substr(0, flag.find_last_not_of("-0123456789") + 1);
  return stem == "-g" || stem == "-ggdb" || stem == "-gdwarf" || stem == "-glldb" || stem == "-gmlt" ||
         stem == "-gline-tables-only";
}

std::string obstacle_in(std::string_view link_flags) {
  std::set<std::string> sanitizers;
  for (const std::string& flag : split(link_flags, blanks)) {
    if (flag == "-static" || flag == "--static" || flag == "-static-pie") return flag;
    if (flag == "-lasan" || flag == "-ltsan" || flag == "-llsan") return flag;
    if (flag == "-fno-sanitize=all") sanitizers.clear();
    for (const std::string& name : split(flag, "=,")) {
      if (flag.starts_with("-fsanitize=")) sanitizers.insert(name);
      if (flag.starts_with("-fno-sanitize=")) sanitizers.erase(name);
    }
  }
  // These bring an allocator of their own. UndefinedBehaviorSanitizer does not.
  for (const char* name : {"address", "hwaddress", "thread", "memory", "leak"}) {
    if (sanitizers.contains(name)) return fmt::format("-fsanitize={}", name);
  }
  return "";
}

}  // namespace

Fitness fitness_of(std::string_view compile_flags, std::string_view link_flags) {
  Fitness fitness{.obstacle = obstacle_in(link_flags)};
  for (const std::string& flag : split(compile_flags, blanks)) {
    if (turns_debug_information_on(flag)) fitness.has_debug_information = true;
    if (turns_debug_information_off(flag)) fitness.has_debug_information = false;
  }
  if (std::ranges::any_of(split(link_flags, blanks), strips)) fitness.has_debug_information = false;
  return fitness;
}

Fitness likely_fitness(const Cache& options) {
  std::string type = ascii_uppercase(options.value("CMAKE_BUILD_TYPE"));
  if (options.value("CMAKE_GENERATOR").ends_with("Multi-Config")) type = "DEBUG";

  const auto flags = [&](const std::string& name) {
    return options.value(name) + ' ' + options.value(name + '_' + type);
  };
  const std::string compile = (type == "DEBUG" || type == "RELWITHDEBINFO" ? "-g " : "") + flags("CMAKE_CXX_FLAGS");
  return fitness_of(compile, compile + ' ' + flags("CMAKE_EXE_LINKER_FLAGS"));
}

std::string without_stripping(std::string_view flags) {
  std::vector<std::string> kept;
  bool has_changed = false;
  for (const std::string& flag : split(flags, blanks)) {
    if (!strips(flag) && !turns_debug_information_off(flag)) {
      kept.push_back(flag);
      continue;
    }
    has_changed = true;
    if (!kept.empty() && kept.back() == "-Xlinker") kept.pop_back();
    auto options = split(flag, ",");
    std::erase_if(options, is_linker_strip_option);
    if (options.size() > 1) kept.push_back(fmt::format("{}", fmt::join(options, ",")));
  }
  return has_changed ? fmt::format("{}", fmt::join(kept, " ")) : std::string(flags);
}

}  // namespace heaplight::runners::native::cmake
