#include "daemon/views/process_stacks.h"

#include <map>
#include <utility>

namespace heaplight::views {

using profile::index;
using profile::SiteId;
using profile::StackId;

ProcessStacks::ProcessStacks(const Selection& selection) {
  const profile::Profile& shown = selection.profile();
  // Where no thread is known, all sites have the one that stands for none.
  std::vector<bool> weighs(shown.threads.size(), shown.threads.size() == 1);
  for (std::size_t site = 0; weighs.size() > 1 && site < shown.sites.size(); ++site) {
    const std::size_t thread = index(shown.sites[static_cast<SiteId>(site)].thread);
    if (!weighs[thread] && !selection.site_weights()[site].is_zero()) weighs[thread] = true;
  }
  std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> numbers;
  std::vector<std::uint32_t> process_of_thread(weighs.size());
  for (std::size_t i = 0; i < weighs.size(); ++i) {
    if (!weighs[i]) continue;
    const profile::Thread& thread = shown.threads[static_cast<profile::ThreadId>(i)];
    const auto [entry, is_new] = numbers.try_emplace({thread.process_id, thread.process_name}, numbers.size());
    if (is_new) processes_.push_back({thread.process_id, thread.process_name, 1, shown.stacks.size()});
    process_of_thread[i] = entry->second;
  }
  if (processes_.size() > 1) {
    copy_stacks(selection, process_of_thread);
  } else {
    tree_.emplace(selection.call_tree());
  }
}

/// Each process gets only the stacks that it has, so that many processes cost no more than their data.
void ProcessStacks::copy_stacks(const Selection& selection, const std::vector<std::uint32_t>& process_of_thread) {
  const profile::Profile& shown = selection.profile();
  std::vector<std::vector<std::uint32_t>> sites(processes_.size());
  for (std::uint32_t site = 0; site < shown.sites.size(); ++site) {
    if (selection.site_weights()[site].is_zero()) continue;
    sites[process_of_thread[index(shown.sites[SiteId{site}].thread)]].push_back(site);
  }

  profile::GrowingTable<StackId, profile::Stack> stacks;
  stacks.add(shown.stacks[StackId::root]);
  std::vector<StackId> latest_copy(shown.stacks.size());
  std::vector<StackId> copy_of_site(shown.sites.size());
  std::vector<StackId> missing;
  for (std::size_t i = 0; i < processes_.size(); ++i) {
    selection.context().throw_if_cancelled();
    Process& process = processes_[i];
    process.first_stack = stacks.size();
    for (const std::uint32_t site : sites[i]) {
      StackId stack = selection.stack_of(site);
      for (; stack != StackId::root && index(latest_copy[index(stack)]) < process.first_stack;
           stack = shown.stacks[stack].parent) {
        missing.push_back(stack);
      }
      StackId copy = latest_copy[index(stack)];
      for (; !missing.empty(); missing.pop_back()) {
        copy = latest_copy[index(missing.back())] = stacks.add({copy, shown.stacks[missing.back()].frame});
      }
      copy_of_site[site] = copy;
    }
    process.end_stack = stacks.size();
  }
  // The root's children keep their order, so each process keeps its range of ids.
  copies_ = profile::depth_first(stacks);
  const auto stack_of = [&](std::size_t site) { return index(copies_.of_recorded[index(copy_of_site[site])]); };
  tree_.emplace(shown, copies_, profile::running_sums(selection.site_weights().summed(stacks.size(), stack_of)));
}

}  // namespace heaplight::views
