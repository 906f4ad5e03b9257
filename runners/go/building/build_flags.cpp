#include "runners/go/building/build_flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "protocol/error.h"
#include "runners/text/words.h"

namespace heaplight::runners::go {
namespace {

bool takes_value(std::string_view flag) {
  constexpr auto names = std::to_array<std::string_view>(
      {"-C",          "-asmflags", "-buildmode",     "-compiler", "-covermode", "-coverpkg", "-exec",
       "-gccgoflags", "-gcflags",  "-installsuffix", "-ldflags",  "-mod",       "-modfile",  "-o",
       "-overlay",    "-p",        "-pgo",           "-pkgdir",   "-tags",      "-toolexec", "-vet"});
  return std::ranges::count(names, flag) > 0;
}

std::string name_of(const std::string& flag) { return flag.substr(0, flag.find('=')); }

Flags flags_in(const std::vector<std::string>& words) {
  std::span rest(words);
  Flags flags = take_flags(rest);
  if (rest.empty()) return flags;
  throw UserError(fmt::format("\"{}\" is among the build flags, and is not a flag of `go build`.", rest.front()),
                  "Write a flag and its value as one word, such as -tags=integration.");
}

/// Go lets a word of GOFLAGS be quoted as a whole.
std::vector<std::string> words_of_goflags(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t start = 0; (start = text.find_first_not_of(" \t\n", start)) != std::string_view::npos;) {
    const bool is_quoted = text[start] == '"' || text[start] == '\'';
    const std::string_view ends = is_quoted ? text.substr(start++, 1) : " \t\n";
    words.emplace_back(text.substr(start, text.find_first_of(ends, start) - start));
    start += words.back().size() + 1;
  }
  return words;
}

}  // namespace

Flags take_flags(std::span<const std::string>& words) {
  Flags flags;
  const auto take = [&]() -> const std::string& { return std::exchange(words, words.subspan(1)).front(); };
  while (!words.empty() && words.front().starts_with('-')) {
    std::string flag = take();
    if (flag == "--") break;
    if (flag.starts_with("--")) flag.erase(0, 1);
    // Settings often have "-tags integration" as one word.
    if (const std::size_t space = flag.find(' '); space < flag.find('=')) flag[space] = '=';
    if (takes_value(flag) && !words.empty()) flag += '=' + take();
    flags.push_back(std::move(flag));
  }
  return flags;
}

std::optional<std::string> value_in(const Flags& flags, std::string_view name) {
  Flags copy = flags;
  const std::vector<std::string> values = extract(copy, name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::vector<std::string> extract(Flags& flags, std::string_view name) {
  const auto taken = std::ranges::stable_partition(flags, [&](const auto& flag) { return name_of(flag) != name; });
  std::vector<std::string> values;
  for (const std::string& flag : taken) values.push_back(flag.substr(std::min(name.size() + 1, flag.size())));
  flags.erase(taken.begin(), taken.end());
  return values;
}

std::vector<std::string> editor_setting_names() {
  return {"go.buildTags", "go.testTags", "go.buildFlags", "gopls.buildFlags", "gopls.build.buildFlags"};
}

Flags build_flags(const Launch& launch, Scope scope, const Flags& given, std::string_view goflags) {
  const auto setting = [&](const std::string& name) {
    const auto found = launch.editor_settings.find(name);
    return found != launch.editor_settings.end() ? found->second : std::vector<std::string>();
  };
  Flags flags = flags_in(words_of_goflags(goflags));
  std::erase_if(flags, [](const std::string& flag) {
    return name_of(flag) != "-ldflags" && name_of(flag) != "-gcflags" && name_of(flag) != "-overlay" &&
           name_of(flag) != "-mod";
  });

  // As in the editor's own runs of tests, their tags take the place of the build's.
  std::vector<std::string> tag_lists = scope == Scope::test ? setting("go.testTags") : std::vector<std::string>();
  if (split(fmt::to_string(fmt::join(tag_lists, "")), " ").empty()) tag_lists = setting("go.buildTags");
  for (Flags source : {flags_in(setting("gopls.buildFlags")), flags_in(setting("gopls.build.buildFlags")),
                       flags_in(setting("go.buildFlags")), flags_in(launch.build_flags), given}) {
    if (const auto lists = extract(source, "-tags"); !lists.empty()) tag_lists.push_back(lists.back());
    flags.insert(flags.end(), source.begin(), source.end());
  }
  const std::vector<std::string> tags = split(fmt::to_string(fmt::join(tag_lists, ",")), ", ");
  if (!tags.empty()) flags.push_back(fmt::format("-tags={}", fmt::join(std::set(tags.begin(), tags.end()), ",")));

  // This would let Go edit go.mod and go.sum.
  std::ranges::replace(flags, "-mod=mod", "-mod=readonly");
  // A profile needs the real paths of its files.
  if (!extract(flags, "-trimpath").empty() || contains(goflags, "-trimpath")) flags.emplace_back("-trimpath=false");
  return flags;
}

}  // namespace heaplight::runners::go
