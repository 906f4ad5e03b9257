#include "daemon/profile/baseline/joined_profile.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "daemon/profile/baseline/function_match.h"

namespace heaplight::profile {
namespace {

class Joiner {
 public:
  Joiner(const Profile& profile, const Profile& baseline, const HashesOnDisk& on_disk)
      : profile_(profile), baseline_(baseline), places_(profile, baseline, on_disk), joined_(profile) {}

  Profile join() {
    joined_.files = places_.files();
    joined_.has_native_code |= baseline_.has_native_code;
    joined_.has_wrappers |= baseline_.has_wrappers;
    const FunctionMatch match = match_functions(profile_, baseline_, places_);
    const std::vector<StackId> stacks = join_stacks(join_frames(match.of_profile, join_functions(match.of_baseline)));
    const std::vector<ThreadId> threads = join_threads();
    const std::vector<TypeId> types = join_types();
    joined_.sites = profile_.sites.own_copy(baseline_.sites.size());
    for (std::size_t i = 0; i < baseline_.sites.size(); ++i) {
      const Site& site = baseline_.sites[static_cast<SiteId>(i)];
      joined_.sites.add(
          {stacks[index(site.stack)], threads[index(site.thread)], types[index(site.type)], site.size_class});
    }
    return std::move(joined_);
  }

 private:
  /// Without the text of a file, a line is taken to have moved as far as the nearest function that starts above it.
  [[nodiscard]] std::uint32_t new_line(FileId file, std::uint32_t line) const {
    if (line == 0 || !profile_.has_lines) return 0;
    if (const std::optional<std::uint32_t> matched = places_.line(file, line)) return *matched;
    const auto below = new_starts_.upper_bound({file, line});
    if (below == new_starts_.begin() || std::prev(below)->first.first != file) return line;
    const auto& [old_start, new_start] = *std::prev(below);
    return new_start + (line - old_start.second);
  }

  std::vector<FunctionId> join_functions(const std::vector<std::optional<FunctionId>>& matches) {
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const std::optional<FunctionId> match = matches[i];
      if (!match) continue;
      const Function& before = baseline_.functions[static_cast<FunctionId>(i)];
      const Function& after = profile_.functions[*match];
      if (before.line > 0 && after.line > 0 && places_.file(before.file) == after.file) {
        new_starts_[{before.file, before.line}] = after.line;
      }
    }
    joined_.functions = profile_.functions.own_copy();
    std::vector<FunctionId> functions(matches.size());
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const std::optional<FunctionId> match = matches[i];
      functions[i] = match ? *match : add_function(baseline_.functions[static_cast<FunctionId>(i)]);
    }
    return functions;
  }

  FunctionId add_function(Function function) {
    // A renumbered closure may have its key by now.
    function.key += "-baseline";
    function.line = new_line(function.file, function.line);
    function.file = places_.file(function.file);
    return joined_.functions.add(std::move(function));
  }

  std::vector<FrameId> join_frames(const std::vector<FunctionId>& own_functions,
                                   const std::vector<FunctionId>& functions) {
    joined_.frames = {};
    for (std::size_t i = 0; i < profile_.frames.size(); ++i) {
      Frame frame = profile_.frames[static_cast<FrameId>(i)];
      frame.function = own_functions[index(frame.function)];
      joined_.frames.add(frame);
    }
    std::vector<FrameId> frames(baseline_.frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const auto id = static_cast<FrameId>(i);
      const Frame& frame = baseline_.frames[id];
      frames[i] = id <= FrameId::native_code
                      ? id
                      : joined_.frames.add({functions[index(frame.function)], places_.file(frame.file),
                                            new_line(frame.file, frame.line), frame.is_inlined});
    }
    return frames;
  }

  std::vector<StackId> join_stacks(const std::vector<FrameId>& frames) {
    joined_.stacks = profile_.stacks.own_copy(baseline_.stacks.size());
    std::vector<StackId> stacks(baseline_.stacks.size());
    for (std::size_t i = 1; i < stacks.size(); ++i) {
      const auto [parent, frame] = baseline_.stacks[static_cast<StackId>(i)];
      stacks[i] = joined_.stacks.add({stacks[index(parent)], frames[index(frame)]});
    }
    return stacks;
  }

  /// The numbers of processes and threads differ in every run, so only a process's name is matched.
  std::vector<ThreadId> join_threads() {
    joined_.threads = profile_.threads.own_copy();
    std::unordered_map<std::string_view, ThreadId> by_process;
    for (std::size_t i = 1; i < profile_.threads.size(); ++i) {
      by_process.emplace(profile_.threads[static_cast<ThreadId>(i)].process_name, static_cast<ThreadId>(i));
    }
    const ThreadId main_thread = by_process.empty() ? ThreadId::none : ThreadId{1};
    std::vector<ThreadId> threads(baseline_.threads.size(), main_thread);
    for (std::size_t i = 1; i < threads.size() && !by_process.empty(); ++i) {
      const Thread& thread = baseline_.threads[static_cast<ThreadId>(i)];
      if (const auto found = by_process.find(thread.process_name); found != by_process.end()) {
        threads[i] = found->second;
      } else if (thread.process_id != baseline_.threads[ThreadId{1}].process_id) {
        threads[i] = joined_.threads.add(thread);
      }
    }
    return threads;
  }

  std::vector<TypeId> join_types() {
    joined_.types = profile_.types.own_copy();
    std::unordered_map<std::string_view, TypeId> by_key;
    for (std::size_t i = 0; i < profile_.types.size(); ++i) {
      by_key.emplace(profile_.types[static_cast<TypeId>(i)].key, static_cast<TypeId>(i));
    }
    std::vector<TypeId> types(baseline_.types.size());
    for (std::size_t i = 0; i < types.size(); ++i) {
      const Type& type = baseline_.types[static_cast<TypeId>(i)];
      const auto found = by_key.find(type.key);
      types[i] = found != by_key.end() ? found->second : joined_.types.add(type);
    }
    return types;
  }

  const Profile& profile_;
  const Profile& baseline_;
  PlaceMatch places_;
  Profile joined_;
  /// For each place at which a function started in the baseline, the line at which it starts now.
  std::map<std::pair<FileId, std::uint32_t>, std::uint32_t> new_starts_;
};

}  // namespace

Profile joined_profile(const Profile& profile, const Profile& baseline, const HashesOnDisk& on_disk) {
  return Joiner(profile, baseline, on_disk).join();
}

}  // namespace heaplight::profile
