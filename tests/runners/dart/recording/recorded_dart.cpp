#include "tests/runners/dart/recording/recorded_dart.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "runners/text/words.h"

namespace heaplight::test {

std::filesystem::path shop_file() {
  return std::filesystem::canonical(HEAPLIGHT_SOURCE_DIR "/tests/runners/dart/recording/programs/shop.dart");
}

std::uint32_t shop_line(std::string_view text) {
  std::ifstream file(shop_file());
  std::uint32_t number = 1;
  for (std::string line; std::getline(file, line) && !runners::contains(line, text);) ++number;
  return number;
}

void DartHost::emit(const records::Record& record) {
  ++record_count;
  SummingHost::emit(record);
  if (record.has_header()) header = record.header();
  if (record.has_census()) censuses.push_back(record.census());
  if (record.has_outcome()) outcome = record.outcome();
  for (const auto& thread : record.threads().threads()) thread_names.push_back(thread.name());
}

std::optional<std::string> DartHost::take_control() {
  if (on_poll) on_poll();
  if (!steps_.empty() && steps_.front()()) {
    steps_.pop_front();
    if (steps_.empty()) level = runners::StopLevel::terminate;
  }
  return std::exchange(control_, std::nullopt);
}

std::shared_ptr<runners::Inquiry> DartHost::take_inquiry() { return std::exchange(inquiry_, nullptr); }

runners::dart::Recorded DartHost::record(const std::string& what, const runners::dart::Subject& subject) {
  records::Header given;
  given.set_project_root(shop_file().parent_path());
  return runners::dart::record({.arguments = {"dart", shop_file(), what, orders_file()}}, subject, given, *this);
}

void DartHost::then_order(const std::string& order) {
  then([=, this] {
    run.output.clear();
    std::filesystem::rename(scratch_.write("draft", order), orders_file());
    return true;
  });
  then([=, this] { return runners::contains(run.output, "did " + order); });
}

void DartHost::then_press(const std::string& control) {
  const auto count = std::make_shared<std::size_t>();
  then([=, this] {
    *count = censuses.size();
    control_ = control;
    return true;
  });
  then([=, this] { return censuses.size() > *count; });
}

void DartHost::then_ask(const std::function<runners::Inquiry::Question()>& question) {
  then([=, this] {
    inquiry_ = inquiries.emplace_back(std::make_shared<KeptInquiry>(question()));
    return true;
  });
  then([this] { return inquiries.back()->answered || !inquiries.back()->refusal.empty(); });
}

std::uint32_t DartHost::type_named(const std::string& name) const {
  return std::ranges::find(run.types, name, &records::Type::name) - run.types.begin() + 1;
}

std::int64_t DartHost::of_type(const std::string& name, const std::string& metric) const {
  std::int64_t sum = 0;
  for (const RecordedSite& site : run.sites) {
    if (site.type == name && site.values.contains(metric)) sum += site.values.at(metric);
  }
  return sum;
}

std::string DartHost::history_of(const std::string& type) const {
  std::string history;
  for (const records::Census& census : censuses) {
    for (int row = 0; row < census.types_size(); ++row) {
      if (census.types(row) != type_named(type)) continue;
      history +=
          fmt::format("{}: {} live, {} {}\n", census.control().empty() ? "end" : census.control(), census.counts(row),
                      census.accumulated_counts(row), census.is_traced(row) ? "allocated" : "gained");
    }
  }
  return history;
}

}  // namespace heaplight::test
