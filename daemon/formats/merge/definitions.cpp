#include "daemon/formats/merge/definitions.h"

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "protocol/run.pb.h"

namespace heaplight::formats {
namespace {

using records::Record;

/// One kind of definition. `Key` holds all that one says, in merged numbers.
template <class Key>
class Kind {
 public:
  void start_run() { merged_ = {0}; }
  [[nodiscard]] std::uint32_t merged(std::uint32_t number_in_run) const { return merged_[number_in_run]; }

  /// Takes the run's next definition. If it is new, returns the record to add it to.
  Record* add(Key key) {
    constexpr std::size_t rows_per_record = 1 << 14;
    const std::size_t known = numbers_.size();
    merged_.push_back(numbers_.try_emplace(std::move(key), known + 1).first->second);
    if (numbers_.size() == known) return nullptr;
    return records_.empty() || known % rows_per_record == 0 ? &records_.emplace_back() : &records_.back();
  }

  void emit(const records::RecordHandler& handler) {
    for (const Record& record : std::exchange(records_, {})) handler(record);
  }

 private:
  boost::unordered_flat_map<Key, std::uint32_t> numbers_;
  std::vector<std::uint32_t> merged_;
  std::deque<Record> records_;
};

}  // namespace

struct MergedDefinitions::State {
  Kind<std::string> functions, frames, threads, types;
  Kind<std::array<std::uint32_t, 2>> stacks;
  Kind<std::array<std::uint32_t, 4>> sites;

  void add_stacks(const records::Stacks& added) {
    for (int i = 0; i < added.frames_size(); ++i) {
      const std::array key{stacks.merged(added.parents(i)), frames.merged(added.frames(i))};
      if (Record* record = stacks.add(key)) {
        record->mutable_stacks()->add_parents(key[0]);
        record->mutable_stacks()->add_frames(key[1]);
      }
    }
  }

  void add_sites(const records::Sites& added) {
    for (int i = 0; i < added.stacks_size(); ++i) {
      const auto cell = [&](const auto& column) { return i < column.size() ? column[i] : 0; };
      const std::array key{stacks.merged(added.stacks(i)), threads.merged(cell(added.threads())),
                           types.merged(cell(added.types())), cell(added.size_classes())};
      if (Record* record = sites.add(key)) {
        record->mutable_sites()->add_stacks(key[0]);
        record->mutable_sites()->add_threads(key[1]);
        record->mutable_sites()->add_types(key[2]);
        record->mutable_sites()->add_size_classes(key[3]);
      }
    }
  }
};

MergedDefinitions::MergedDefinitions() : state_(std::make_unique<State>()) {}
MergedDefinitions::~MergedDefinitions() = default;

void MergedDefinitions::add(const Record& record) {
  State& state = *state_;
  if (record.has_header()) {
    for (auto* kind : {&state.functions, &state.frames, &state.threads, &state.types}) kind->start_run();
    state.stacks.start_run();
    state.sites.start_run();
  }
  for (const records::Function& function : record.functions().functions()) {
    if (Record* to = state.functions.add(function.SerializeAsString()))
      *to->mutable_functions()->add_functions() = function;
  }
  for (records::Frame frame : record.frames().frames()) {
    frame.set_function(state.functions.merged(frame.function()));
    if (Record* to = state.frames.add(frame.SerializeAsString())) *to->mutable_frames()->add_frames() = frame;
  }
  for (const records::Thread& thread : record.threads().threads()) {
    if (Record* to = state.threads.add(thread.SerializeAsString())) *to->mutable_threads()->add_threads() = thread;
  }
  for (const records::Type& type : record.types().types()) {
    if (Record* to = state.types.add(type.SerializeAsString())) *to->mutable_types()->add_types() = type;
  }
  state.add_stacks(record.stacks());
  state.add_sites(record.sites());
}

std::uint32_t MergedDefinitions::site(std::uint32_t site_in_run) const { return state_->sites.merged(site_in_run); }

void MergedDefinitions::emit(const records::RecordHandler& handler) {
  for (auto* kind : {&state_->functions, &state_->frames, &state_->threads, &state_->types}) kind->emit(handler);
  state_->stacks.emit(handler);
  state_->sites.emit(handler);
}

}  // namespace heaplight::formats
