#include "runners/native/recording/agent_service.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "runners/native/recording/code_roles.h"
#include "runners/native/recording/test_hooks.h"

namespace heaplight::runners::native {
namespace {

/// Entry points that only one allocator has. Hooking them would make programs believe it was there.
constexpr std::array<std::string_view, 7> private_entry_points{
    "mallocx", "je_malloc", "je_mallocx", "_rjem_malloc", "tc_malloc", "mi_malloc", "scalable_malloc"};

}  // namespace

AgentService::AgentService(agent::Scope scope, const agent::TestOrder& order, std::uint64_t sample_bytes,
                           const Preload& preload, Binaries& binaries, Notes& notes)
    : scope_(scope),
      order_(order),
      sample_bytes_(sample_bytes),
      preload_(preload),
      binaries_(binaries),
      notes_(notes),
      socket_([this](const AgentQuestion& question) { return answer(question); }, notes) {}

std::vector<std::shared_ptr<const AgentMemory>> AgentService::take_new_processes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(new_processes_, {});
}

void AgentService::set_paused(bool is_paused) {
  const std::scoped_lock lock(mutex_);
  is_paused_ = is_paused;
  for (const auto& [id, process] : processes_) {
    if (const auto memory = process.lock()) memory->set_paused(is_paused);
  }
}

AgentAnswer AgentService::answer(const AgentQuestion& question) {
  const auto topic = static_cast<agent::Topic>(question.topic);
  if (topic == agent::Topic::attach) return attach(question);
  if (topic == agent::Topic::exec) return {{should_follow(question.text) ? 1U : 0U}};

  const auto found = processes_.find(question.process);
  const auto memory = found != processes_.end() ? found->second.lock() : nullptr;
  if (!memory) return {};
  if (topic == agent::Topic::own_allocator) return {own_allocator(*memory, question.argument)};
  if (topic == agent::Topic::test_hooks) return {test_hooks(*memory)};
  const auto call = call_in(*memory, question.argument, binaries_);
  if (!call) return {};
  const bool is_section = order_.framework == agent::TestOrder::Framework::catch2 && section_names_.are_made_at(*call);
  return {{static_cast<std::uint64_t>(is_section ? agent::shared::Role::framework : role_of(*call))}};
}

AgentAnswer AgentService::attach(const AgentQuestion& question) {
  // A death test may start its own executable again, which would count the test twice.
  const bool is_forked_by_test = question.process != 0;
  if (!is_forked_by_test && is_test_running()) return {};

  AgentAnswer answer{{++last_process_, static_cast<std::uint64_t>(scope_), sample_bytes_}};
  auto memory =
      std::make_shared<const AgentMemory>(question.argument, question.process_id, question.text, answer.descriptor);
  const std::scoped_lock lock(mutex_);
  memory->set_paused(is_paused_);
  std::erase_if(processes_, [](const auto& entry) { return entry.second.expired(); });
  processes_[last_process_] = memory;
  new_processes_.push_back(std::move(memory));
  return answer;
}

std::vector<std::uint64_t> AgentService::own_allocator(const AgentMemory& memory, std::uint32_t module) {
  const auto executable = module_in(memory, module, binaries_);
  if (!executable) return {};
  std::uint64_t own_malloc = 0;
  std::uint64_t own_new = 0;
  std::string private_entry;
  executable->binary->for_each_symbol([&](const ElfSymbol& symbol) {
    if (symbol.is_defined && symbol.is_function) {
      if (symbol.name == "malloc") own_malloc = executable->load_bias + symbol.address;
      if (symbol.name == "_Znwm") own_new = executable->load_bias + symbol.address;
    }
    if ((symbol.is_defined || !symbol.is_weak) && std::ranges::count(private_entry_points, symbol.name) != 0) {
      private_entry = symbol.name;
    }
  });
  // With a `malloc` of its own, the probe's note says it all.
  if (!private_entry.empty() && own_malloc == 0) {
    notes_.add(Notes::Level::undercount,
               {fmt::format("{} uses {}, which bypasses Heaplight.", executable->binary->path(), private_entry),
                "Allocate through malloc or operator new to have those blocks counted."});
  }
  return {own_malloc, own_new};
}

std::vector<std::uint64_t> AgentService::test_hooks(const AgentMemory& memory) {
  std::vector<std::uint64_t> words;
  append_words(words, order_);
  for (std::uint32_t id = 1; id <= memory.module_count(); ++id) {
    const auto loaded = module_in(memory, id, binaries_);
    if (!loaded || loaded->binary->kind() != Binary::Kind::other) continue;
    for (const agent::TestHook& hook : test_hooks_in(*loaded, order_.framework)) append_words(words, hook);
  }
  return words;
}

bool AgentService::should_follow(const std::string& program) {
  if (is_test_running()) return false;
  auto obstacle = preload_.obstacle_in(program);
  if (!obstacle) return true;
  notes_.add(Notes::Level::undercount, std::move(*obstacle));
  return false;
}

bool AgentService::is_test_running() {
  return scope_ == agent::Scope::test && std::ranges::any_of(processes_, [](const auto& entry) {
           const auto memory = entry.second.lock();
           return memory && memory->header().tests_begun > memory->header().tests_ended && !memory->is_abandoned();
         });
}

}  // namespace heaplight::runners::native
