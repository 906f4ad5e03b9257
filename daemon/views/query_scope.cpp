#include "daemon/views/query_scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "daemon/profile/managed_names.h"
#include "protocol/error.h"
#include "protocol/text.h"

namespace heaplight::views {
namespace {

using profile::Profile;
using profile::ThreadId;

std::string thread_label(const profile::Thread& thread, bool with_process) {
  std::string label = thread.name.empty() ? "Thread" : thread.name;
  if (thread.thread_id != 0) label += fmt::format(" ({})", thread.thread_id);
  return with_process ? fmt::format("{} in {} ({})", label, thread.process_name, thread.process_id) : label;
}

std::string thread_choices(const Profile& profile) {
  constexpr std::size_t most_listed = 20;
  const std::vector<messages::ThreadInfo> threads = thread_list(profile);
  std::string choices = "Name one by its number:";
  for (std::size_t i = 0; i < std::min(threads.size(), most_listed); ++i)
    choices += "\n  " + printable(threads[i].label);
  return threads.size() > most_listed ? choices + "\n  and more" : choices;
}

}  // namespace

profile::EpochRange find_epochs(const Profile& profile, std::optional<double> from_ms, std::optional<double> to_ms) {
  if (from_ms && to_ms && *from_ms > *to_ms) {
    throw UserError("The time range ends before it starts.", "Give the earlier time first.");
  }
  const std::size_t count = profile.epochs.size();
  if (count < 2 || (!from_ms && !to_ms)) return {0, count};
  std::vector<double> bounds_ms{0};
  for (const std::uint64_t end_ns : profile.epoch_ends_ns()) bounds_ms.push_back(static_cast<double>(end_ns) / 1e6);
  const auto bounds_up_to = [&](double time_ms) -> std::size_t {
    return std::ranges::upper_bound(bounds_ms, time_ms) - bounds_ms.begin();
  };
  const auto nearest = [&](double time_ms) -> std::size_t {
    const std::size_t after = bounds_up_to(time_ms);
    if (after == 0 || after > count) return std::min(after, count);
    return time_ms - bounds_ms[after - 1] <= bounds_ms[after] - time_ms ? after - 1 : after;
  };
  const double from = std::max(from_ms.value_or(0), 0.0);
  const double to = std::max(to_ms.value_or(bounds_ms.back()), from);
  const profile::EpochRange range{from > 0 ? nearest(from) : 0, nearest(to)};
  if (range.begin < range.end || from >= bounds_ms.back()) return range;
  const std::size_t middle = std::min(bounds_up_to((from + to) / 2), count);
  return {middle - 1, middle};
}

void require_types(const Profile& profile) {
  if (!profile.knows_types) {
    throw UserError("This profile does not record types.",
                    "Profile with `heaplight test` or `heaplight run` to get them.");
  }
}

void require_thread(const Profile& profile, std::optional<std::int64_t> id) {
  if (!id || (*id >= 1 && std::cmp_less(*id, profile.threads.size()))) return;
  throw UserError(fmt::format("This run has no thread {}.", *id), "Use an id from the run's list of threads.");
}

profile::TypeId find_type(const Profile& profile, const std::string& wanted) {
  require_types(profile);
  for (const auto field : {&profile::Type::key, &profile::Type::name, &profile::Type::label}) {
    for (std::size_t i = 0; i < profile.types.size(); ++i) {
      if (const auto type = static_cast<profile::TypeId>(i); profile.types[type].*field == wanted) return type;
    }
  }
  const std::string boxed = wanted + std::string(profile::box_suffix);
  for (std::size_t i = 0; i < profile.types.size(); ++i) {
    if (const auto type = static_cast<profile::TypeId>(i); profile.types[type].label == boxed) return type;
  }
  throw UserError(fmt::format("This run has no type `{}`.", wanted), "Take a name from the types view.");
}

ThreadId find_thread(const Profile& profile, const std::string& wanted) {
  if (profile.threads.size() < 2) throw UserError("This profile does not record threads.", "Leave the thread out.");
  std::vector<ThreadId> named;
  for (std::size_t i = 1; i < profile.threads.size(); ++i) {
    const auto thread = static_cast<ThreadId>(i);
    if (std::to_string(profile.threads[thread].thread_id) == wanted) return thread;
    if (profile.threads[thread].name == wanted) named.push_back(thread);
  }
  if (named.size() == 1) return named.front();
  throw UserError(named.empty() ? fmt::format("This run has no thread `{}`.", wanted)
                                : fmt::format("{} threads are called `{}`.", named.size(), wanted),
                  thread_choices(profile));
}

std::vector<messages::ThreadInfo> thread_list(const Profile& profile) {
  constexpr std::size_t most_threads = 1000;
  const std::size_t end = std::min(profile.threads.size(), most_threads + 1);
  const auto thread = [&](std::size_t id) -> const profile::Thread& {
    return profile.threads[static_cast<ThreadId>(id)];
  };
  bool has_several_processes = false;
  for (std::size_t i = 2; i < end; ++i) has_several_processes |= thread(i).process_id != thread(1).process_id;
  std::vector<messages::ThreadInfo> threads;
  for (std::size_t i = 1; i < end; ++i) {
    threads.push_back({static_cast<std::int64_t>(i), thread_label(thread(i), has_several_processes)});
  }
  return threads;
}

}  // namespace heaplight::views
