#include "tests/daemon/detailed_run.h"

#include <algorithm>
#include <bit>
#include <map>
#include <sstream>
#include <string>

namespace heaplight::test {
namespace {

using records::Record;
using Details = std::map<std::string, std::string>;

constexpr std::uint32_t temporary_metric = 3;
constexpr std::uint32_t peak_metric = 4;

Details details_of(const std::string& text) {
  Details details{{"thread", "1"}, {"ms", "1"}, {"temporary", "0"}};
  std::istringstream words(text);
  for (std::string word; words >> word;) details[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  return details;
}

void add_metric(records::Header& header, const char* name, const char* unit, records::Metric::Kind kind) {
  records::Metric& metric = *header.add_metrics();
  metric.set_name(name);
  metric.set_unit(unit);
  metric.set_kind(kind);
}

Record three_threads() {
  Record record;
  for (const std::uint32_t id : {1, 2, 3}) {
    records::Thread& thread = *record.mutable_threads()->add_threads();
    thread.set_process_id(id < 3 ? 10 : 20);
    thread.set_process_name(id < 3 ? "app" : "child");
    thread.set_thread_id(100 + id);
    thread.set_name(id == 2 ? "worker" : "main");
  }
  return record;
}

void describe_run(std::vector<Record>& records) {
  records::Header& header = *records.front().mutable_header();
  header.set_knows_types(true);
  header.set_knows_sizes(true);
  add_metric(header, "temporary_objects", "count", records::Metric::FLOW);
  add_metric(header, "peak_space", "bytes", records::Metric::TABLE);
  for (records::Function& function :
       *find_record(records, Record::kFunctions).mutable_functions()->mutable_functions()) {
    function.set_is_native(function.name().starts_with("libc::"));
    function.set_module(function.is_native() ? "/lib/libc.so.6" : "/src/app");
  }
}

}  // namespace

std::vector<Record> detailed_records_of(std::string_view lines) {
  std::string folded;
  std::vector<Details> details;
  std::istringstream stream{std::string(lines)};
  for (std::string line; std::getline(stream, line);) {
    const std::size_t bar = std::min(line.find(" |"), line.size());
    folded += line.substr(0, bar) + '\n';
    details.push_back(details_of(line.substr(bar)));
  }
  std::vector<Record> records = records_of(folded);
  describe_run(records);
  const Record outcome = records.back();
  const records::Epoch all = find_record(records, Record::kEpoch).epoch();
  records.resize(records.size() - 2);

  Record types;
  Record peak;
  peak.mutable_table()->mutable_column()->set_metric(peak_metric);
  std::map<int, Record> epochs;
  records::Sites& sites = *find_record(records, Record::kSites).mutable_sites();
  for (int i = 0; i < all.sites_size(); ++i) {
    types.mutable_types()->add_types()->set_name(details[i]["type"]);
    sites.add_types(i + 1);
    sites.add_threads(std::stoi(details[i]["thread"]));
    const std::int64_t size = all.columns(0).values(i) / std::max<std::int64_t>(all.columns(1).values(i), 1);
    sites.add_size_classes(std::bit_width(static_cast<std::uint64_t>(std::max<std::int64_t>(size, 1) - 1)));
    peak.mutable_table()->add_sites(i + 1);
    peak.mutable_table()->mutable_column()->add_values(all.columns(2).values(i));

    const int end_ms = std::stoi(details[i]["ms"]);
    records::Epoch& epoch = *epochs[end_ms].mutable_epoch();
    epoch.set_end_ns(end_ms * std::uint64_t{1'000'000});
    epoch.add_sites(i + 1);
    for (int metric = 0; metric <= static_cast<int>(temporary_metric); ++metric) {
      if (epoch.columns_size() == metric) epoch.add_columns()->set_metric(metric);
      epoch.mutable_columns(metric)->add_values(metric < all.columns_size() ? all.columns(metric).values(i)
                                                                            : std::stoi(details[i]["temporary"]));
    }
  }
  records.insert(records.end() - 1, {three_threads(), types});
  for (const auto& [end_ms, epoch] : epochs) records.push_back(epoch);
  records.insert(records.end(), {peak, outcome});
  return records;
}

std::shared_ptr<const profile::Profile> detailed_profile_of(std::string_view lines) {
  return profile_of(detailed_records_of(lines));
}

void add_gauge(std::vector<Record>& records, const std::string& name, const std::vector<std::int64_t>& values) {
  records::Gauges& gauges = *records.emplace(records.end() - 1)->mutable_gauges();
  gauges.set_name(name);
  gauges.set_unit(name.ends_with("_bytes") ? "bytes" : "count");
  for (const std::int64_t value : values) {
    gauges.add_times_ns(gauges.values_size() * std::uint64_t{1'000'000});
    gauges.add_values(value);
  }
}

}  // namespace heaplight::test
