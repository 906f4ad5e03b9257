#include "daemon/workspace/monitor/monitor.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <thread>
#include <utility>

#include "daemon/formats/detection.h"
#include "daemon/formats/system_code.h"
#include "daemon/profile/user_code.h"
#include "daemon/views/figures.h"
#include "daemon/workspace/imports/download.h"
#include "daemon/workspace/imports/moved_sources.h"
#include "daemon/workspace/imports/symbols.h"
#include "daemon/workspace/monitor/heap_address.h"
#include "daemon/workspace/monitor/polled_run.h"
#include "protocol/error.h"
#include "protocol/run.pb.h"

namespace heaplight::workspace {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using formats::ImportedProfile;
using records::Record;
using runners::RunHost;

constexpr auto patience = 10s;
constexpr auto shortest_interval = 100ms;
constexpr auto longest_interval = 24h;
constexpr auto look_interval = 20ms;
/// Far beyond any run, and within what the clock can count.
constexpr std::chrono::milliseconds for_ever = std::chrono::years(100);

bool is_stopped(const RunHost& host) { return host.stop_level() != runners::StopLevel::none; }

std::uint64_t nanoseconds(Clock::duration time) { return std::chrono::nanoseconds(time).count(); }

std::string time_text(Clock::duration time) {
  return views::duration_text(std::chrono::duration<double, std::milli>(time).count());
}

void emit_note(RunHost& host, records::Note::Level level, const std::string& cause, const std::string& next_step) {
  Record record;
  record.mutable_note()->set_level(level);
  record.mutable_note()->set_cause(cause);
  record.mutable_note()->set_next_step(next_step);
  host.emit(record);
}

records::Header header_of(const HeapAddress& address) {
  records::Header header;
  header.set_runner(std::string(monitor_runner));
  header.set_title(address.server);
  // By this machine's clock, as the run's times are.
  header.set_start_unix_ms(std::chrono::system_clock::now().time_since_epoch() / 1ms);
  for (const char* control : {"snapshot", "collect"}) header.add_controls(control);
  return header;
}

/// A service is often built elsewhere, and its lines are wanted in the editor while the run goes on.
class LocalSources {
 public:
  explicit LocalSources(const std::vector<std::string>& roots) : roots_(folders_to_search(roots)) {}

  void apply_to(ImportedProfile& profile) {
    std::map<std::string, bool> is_user;
    bool has_new_user_file = false;
    for (const ImportedProfile::Function& function : profile.functions) {
      const bool is_users =
          !formats::is_system_function(function.name, function.file) && profile::is_user_path(function.file, "");
      is_user[function.file] |= is_users;
      has_new_user_file |= is_users && !paths_.contains(function.file);
    }
    if (has_new_user_file) search(is_user);
    // A file keeps the path that it got first, or its sites would be defined again.
    for (ImportedProfile::Function& function : profile.functions) {
      function.file = paths_.try_emplace(function.file, function.file).first->second;
    }
  }

 private:
  void search(const std::map<std::string, bool>& is_user) {
    std::vector<RecordedFile> files;
    files.reserve(is_user.size());
    for (const auto& [path, is_users] : is_user) files.push_back({path, is_users});
    for (const auto& [path, local] : find_moved_sources(files, roots_)) {
      if (is_user.at(path)) paths_.try_emplace(path, local);
    }
  }

  std::vector<std::filesystem::path> roots_;
  std::map<std::string, std::string> paths_;
};

}  // namespace

class Monitor::State {
 public:
  State(MonitorSetup setup, const IsStopped& is_stopped)
      : setup_(std::move(setup)),
        address_(heap_address(setup_.address)),
        sources_(setup_.source_roots),
        run_(header_of(address_)),
        first_(take_profile(address_.url, is_stopped)) {}

  [[nodiscard]] const std::string& title() const { return address_.server; }

  void begin(RunHost& host) {
    add(std::move(first_), {}, host);
    if (address_.always_collects)
      return emit_note(host, records::Note::INFO, "A Go service counts from its own start.", "");
    emit_note(
        host, records::Note::INFO,
        "A Go service counts from its own start, and up to its last garbage collection, which may be two minutes back.",
        "For the present at each poll, add ?gc=1 to the URL. That costs the service a collection each time.");
  }

  void go_on(RunHost& host) {
    const Clock::duration end = setup_.duration > 0ms ? std::min(setup_.duration, for_ever) : for_ever;
    Clock::duration due = std::min<Clock::duration>(setup_.interval, end);
    while (!is_stopped(host)) {
      const std::optional<std::string> control = host.take_control();
      const bool is_asked = control == "snapshot" || control == "collect";
      if (!is_asked && elapsed() < due) {
        std::this_thread::sleep_for(std::min<Clock::duration>(look_interval, due - elapsed()));
        continue;
      }
      poll(is_asked ? control : std::nullopt, host);
      if (elapsed() >= end || has_given_up(host)) break;
      // A poll that took long is not made up for.
      due = std::min<Clock::duration>((elapsed() / setup_.interval + 1) * setup_.interval, end);
    }
    Record record;
    record.mutable_outcome()->set_duration_ns(nanoseconds(last_answer_));
    host.emit(record);
  }

 private:
  [[nodiscard]] Clock::duration elapsed() const { return Clock::now() - start_; }

  ImportedProfile take_profile(const std::string& url, const IsStopped& is_stopped) {
    formats::Input input(address_.shown,
                         [bytes = fetch(url, is_stopped, patience)]() mutable { return std::exchange(bytes, {}); });
    ImportedProfile profile = formats::read_foreign_profile(input);
    require_heap_profile(profile, address_.shown);
    if (!run_.accepts(profile)) {
      throw UserError(fmt::format("{} has other metrics than at first.", address_.shown), "Monitor it afresh.");
    }
    symbolize(profile, std::nullopt, {});
    sources_.apply_to(profile);
    return profile;
  }

  bool add(ImportedProfile profile, Clock::duration time, RunHost& host) {
    host.progress("Monitoring");
    last_answer_ = time;
    return run_.add(std::move(profile), nanoseconds(time), [&](const Record& record) { host.emit(record); });
  }

  void poll(const std::optional<std::string>& control, RunHost& host) {
    ImportedProfile profile;
    try {
      profile =
          take_profile(control == "collect" ? address_.collecting_url : address_.url, [&] { return is_stopped(host); });
    } catch (const Cancelled&) {
      return;
    } catch (const UserError& error) {
      return note_absence(error, host);
    }
    const Clock::duration before = last_answer_;
    const Clock::duration now = elapsed();
    const bool was_away = std::exchange(away_since_, std::nullopt).has_value();
    if (add(std::move(profile), now, host)) {
      emit_note(
          host, records::Note::WARNING,
          fmt::format(
              "The service restarted between {} and {}: its counters fell. What it allocated just before is missing.",
              time_text(before), time_text(now)),
          "Compare moments on one side of that. If several instances share the address, name one of them.");
    } else if (was_away) {
      emit_note(host, records::Note::INFO, fmt::format("The service answered again at {}.", time_text(now)), "");
    }
    if (!control) return;
    Record record;
    record.mutable_mark()->set_time_ns(nanoseconds(now));
    record.mutable_mark()->set_control(*control);
    host.emit(record);
  }

  void note_absence(const UserError& error, RunHost& host) {
    if (away_since_) return;
    away_since_ = elapsed();
    host.progress("Waiting for the service");
    emit_note(host, records::Note::WARNING,
              fmt::format("The service gave no profile at {}. {}", time_text(elapsed()), error.what()),
              error.next_step());
  }

  bool has_given_up(RunHost& host) const {
    if (!away_since_ || elapsed() - *away_since_ < setup_.longest_absence) return false;
    emit_note(host, records::Note::WARNING,
              fmt::format("The service stayed away for {}, so the run ends with its last profile.",
                          time_text(elapsed() - *away_since_)),
              "Start the service, and monitor it again.");
    return true;
  }

  MonitorSetup setup_;
  HeapAddress address_;
  LocalSources sources_;
  PolledRun run_;
  ImportedProfile first_;
  Clock::time_point start_ = Clock::now();
  Clock::duration last_answer_{};
  std::optional<Clock::duration> away_since_;
};

Monitor::Monitor(MonitorSetup setup, const std::function<bool()>& is_stopped) {
  if (setup.interval < shortest_interval || setup.interval > longest_interval) {
    throw UserError("The interval is not between 100 ms and 24 hours.", "Give one such as 5 s.");
  }
  state_ = std::make_unique<State>(std::move(setup), is_stopped);
}

Monitor::~Monitor() = default;

const std::string& Monitor::title() const { return state_->title(); }
void Monitor::begin(RunHost& host) { state_->begin(host); }
void Monitor::go_on(RunHost& host) { state_->go_on(host); }

}  // namespace heaplight::workspace
