#include "tests/runners/native/recording/recorded_run.h"

#include "protocol/run.pb.h"
#include "tests/runners/output_of.h"

namespace heaplight::test {

std::string output_of(const Scratch& scratch, const Words& command) {
  return output_of(runners::Command{command, scratch.path()});
}

std::string compile(const Scratch& scratch, const std::string& name, Words words, const std::string& compiler) {
  for (std::string& word : words) {
    if (word.ends_with(".cpp") || word.ends_with(".c")) {
      word.insert(0, HEAPLIGHT_SOURCE_DIR "/tests/runners/native/recording/programs/");
    }
  }
  words.insert(words.begin(), {compiler, "-O2", "-g", "-w", "-pthread", "-o", name});
  if (compiler.ends_with("++")) words.insert(words.end(), {"-std=c++20", "-fsized-deallocation"});
  output_of(scratch, words);
  return scratch / name;
}

RecordedRun record_run(const runners::Command& command, runners::native::Scope scope, const RecordingOptions& options) {
  SummingHost host(options);
  records::Header header;
  header.set_sample_bytes(options.sample_bytes);
  const runners::native::Recorded end = runners::native::record(command, scope, header, host);
  return {std::move(host.run), end};
}

}  // namespace heaplight::test
