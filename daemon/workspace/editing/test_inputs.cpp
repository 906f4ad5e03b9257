#include "daemon/workspace/editing/test_inputs.h"

#include <algorithm>
#include <utility>

#include "daemon/workspace/documents.h"
#include "protocol/error.h"
#include "runners/registry.h"

namespace heaplight::workspace {
namespace {

namespace fs = std::filesystem;

class SilentHost final : public runners::RunHost {
 public:
  explicit SilentHost(std::stop_token stop) : stop_(std::move(stop)) {}

  void emit(const records::Record& /*record*/) override {}
  void progress(std::string_view /*activity*/) override {}
  void build_output(std::string_view /*text*/) override {}
  void program_output(std::string_view /*text*/) override {}
  std::size_t ask(const runners::Question& /*question*/) override { throw Cancelled(); }
  [[nodiscard]] runners::StopLevel stop_level() const override {
    return stop_.stop_requested() ? runners::StopLevel::terminate : runners::StopLevel::none;
  }
  [[nodiscard]] bool shares_terminal() const override { return false; }

 private:
  std::stop_token stop_;
};

}  // namespace

std::set<fs::path> find_inputs(const TestChoice& choice, const std::stop_token& stop) {
  try {
    SilentHost host(stop);
    const ChosenTest test = resolve(choice);
    const std::vector<fs::path> inputs = test.runner->inputs_of(test.request, host);
    return {inputs.begin(), inputs.end()};
  } catch (const std::exception&) {
    // The next run meets the same fault, and reports it.
    return {};
  }
}

bool is_input(const fs::path& real, const fs::path& test_file, const std::set<fs::path>& inputs) {
  if (inputs.contains(real)) return true;
  if (runners::runner_for_file(real) != runners::runner_for_file(test_file)) return false;
  for (fs::path folder = real.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (inputs.contains(folder)) return true;
  }
  return false;
}

bool may_be_input(const fs::path& real, const fs::path& test_file, const std::vector<std::string>& folders) {
  const runners::Runner* runner = runners::runner_for_file(test_file);
  return (runner != nullptr && runner->handles_file(real)) ||
         std::ranges::any_of(folders, [&](const std::string& folder) {
           return real.native().starts_with((real_path(folder) / "").native());
         });
}

}  // namespace heaplight::workspace
