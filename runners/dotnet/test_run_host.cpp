#include "runners/dotnet/test_run_host.h"

#include <utility>

#include "runners/text/words.h"

namespace heaplight::runners::dotnet {

void TestRunHost::emit(const records::Record& record) {
  if (record.has_header()) {
    header_ = record;
    header_time_ = std::chrono::steady_clock::now();
    return;
  }
  release_header();
  ForwardingHost::emit(record);
}

void TestRunHost::release_header() {
  if (const auto header = std::exchange(header_, std::nullopt)) ForwardingHost::emit(*header);
}

std::optional<std::string> TestRunHost::take_control() {
  constexpr std::chrono::seconds longest_start(15);
  if (std::chrono::steady_clock::now() - header_time_ > longest_start) release_header();
  return ForwardingHost::take_control();
}

void TestRunHost::program_output(std::string_view text) {
  // Microsoft.Testing.Platform starts with a line on its connection to Heaplight.
  if (!std::exchange(has_printed_, true) && contains(text.substr(0, text.find('\n')), "127.0.0.1")) {
    text.remove_prefix(text.find('\n') + 1);
  }
  ForwardingHost::program_output(text);
}

}  // namespace heaplight::runners::dotnet
