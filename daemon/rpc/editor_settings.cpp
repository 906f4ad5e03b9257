#include "daemon/rpc/editor_settings.h"

#include <chrono>
#include <future>
#include <memory>
#include <utility>

#include "daemon/rpc/uri.h"
#include "runners/registry.h"

namespace heaplight::rpc {
namespace {

using Clock = std::chrono::steady_clock;
using workspace::EditorSettings;

constexpr std::chrono::seconds patience{5};
constexpr std::chrono::milliseconds look_interval{20};

std::vector<std::string> settings_that_bear_on(const std::string& uri) {
  const runners::Runner* runner = runners::runner_for_file(local_path(uri));
  // A folder may hold the tests of any runner.
  return runner != nullptr ? runner->editor_settings() : runners::all_editor_settings();
}

EditorSettings named(const std::vector<std::string>& names, lsp::SettingValues values) {
  EditorSettings settings;
  for (std::size_t i = 0; i < std::min(names.size(), values.words.size()); ++i) {
    if (!values.words[i].empty()) settings[names[i]] = std::move(values.words[i]);
  }
  return settings;
}

}  // namespace

workspace::AskedSettings ask_for_settings(Client& client, const std::string& uri) {
  const std::vector<std::string> names = settings_that_bear_on(uri);
  if (names.empty() || !client.abilities.tells_settings)
    return [](const auto& /*is_stopped*/) { return EditorSettings(); };

  const auto promise = std::make_shared<std::promise<EditorSettings>>();
  client.router.call(lsp::configuration, {uri, names}, [promise, names](std::optional<lsp::SettingValues> values) {
    promise->set_value(named(names, std::move(values).value_or(lsp::SettingValues())));
  });
  return [answer = promise->get_future().share(), deadline = Clock::now() + patience](
             const std::function<bool()>& is_stopped) -> std::optional<EditorSettings> {
    while (answer.wait_for(look_interval) != std::future_status::ready) {
      if (is_stopped() || Clock::now() > deadline) return std::nullopt;
    }
    return answer.get();
  };
}

}  // namespace heaplight::rpc
