// A host that adds up the records of a run.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "protocol/run.pb.h"
#include "tests/runners/listening_host.h"

namespace heaplight::test {

using Words = std::vector<std::string>;

struct RecordedFrame {
  std::string name, full_name, module, file;
  std::uint32_t line = 0;
  std::uint64_t address = 0;
  bool is_inlined = false;
  bool is_system = false;
  bool is_native = false;
};

struct RecordedSite {
  std::vector<RecordedFrame> frames;  ///< Root first.
  std::map<std::string, std::int64_t> values;
  std::string type;
  std::uint32_t size_class = 0;
  std::uint32_t thread = 0;
};

struct RecordSums {
  std::vector<RecordedSite> sites;
  std::size_t thread_count = 0;
  std::map<std::string, std::vector<std::int64_t>> gauges;
  std::vector<std::uint64_t> epoch_ends_ns;
  Words marks;
  /// The type with the id 1 is the first.
  std::vector<records::Type> types;
  std::vector<records::Collection> collections;
  /// Of each metric that has a table.
  std::map<std::string, std::int64_t> error_bounds;
  std::string output;
  /// One a line: "undercount: cause next step".
  std::string notes;

  /// Of the stacks that hold a function of this name; of all, if it is empty.
  [[nodiscard]] std::int64_t total(const std::string& metric, std::string_view function = {}) const;
  /// "3 objects, 48 bytes; in use 1, 16"
  [[nodiscard]] std::string of(std::string_view function = {}) const;
  /// The first whose leaf has this name. Throws if there is none.
  [[nodiscard]] const RecordedSite& site_in(std::string_view function) const;
};

/// The functions are given the records so far.
struct RecordingOptions {
  std::uint64_t sample_bytes = 0;
  /// The program is asked to shut down once this holds.
  std::function<bool(const RecordSums&)> stop_when;
  std::function<std::optional<std::string>(const RecordSums&)> control;
};

class SummingHost : public ListeningHost {
 public:
  explicit SummingHost(RecordingOptions options) : options_(std::move(options)) {}

  void emit(const records::Record& record) override;
  void program_output(std::string_view text) override { run.output += text; }
  std::optional<std::string> take_control() override { return options_.control ? options_.control(run) : std::nullopt; }

  RecordSums run;

 private:
  struct Stack {
    std::uint32_t parent, frame;
  };

  void add_frame(const records::Frame& frame);
  void add_site(const records::Sites& sites, int index);
  void add_values(const google::protobuf::RepeatedField<std::uint32_t>& sites, const records::Column& column);

  RecordingOptions options_;
  Words metrics_;
  std::vector<records::Function> functions_;
  std::vector<RecordedFrame> frames_;
  std::vector<Stack> stacks_;
};

}  // namespace heaplight::test
