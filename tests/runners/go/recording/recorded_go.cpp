#include "tests/runners/go/recording/recorded_go.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "runners/process/tool.h"
#include "tests/runners/listening_host.h"

namespace heaplight::test {
namespace {

namespace fs = std::filesystem;
using runners::go::Scope;

class AddingHost : public ListeningHost {
 public:
  AddingHost(GoRun& run, const GoOptions& options) : run_(run), options_(options) {}

  void emit(const records::Record& record) override {
    if (record.has_header()) run_.header = record.header();
    append(functions_, record.functions().functions());
    append(frames_, record.frames().frames());
    append(parents_, record.stacks().parents());
    append(leaves_, record.stacks().frames());
    append(types_, record.types().types());
    append(run_.collections, record.collections().collections());
    for (int index = 0; index < record.sites().stacks_size(); ++index) add_site(record.sites(), index);
    for (const records::Column& column : record.epoch().columns()) {
      const std::string& metric = run_.header.metrics(static_cast<int>(column.metric())).name();
      for (int index = 0; index < column.values_size(); ++index) {
        run_.sites.at(record.epoch().sites(index) - 1).values[metric] += column.values(index);
      }
    }
    if (record.has_gauges()) append(run_.gauges[record.gauges().name()], record.gauges().values());
    if (record.has_mark()) run_.marks.push_back(record.mark().control());
    if (record.has_note()) {
      run_.notes += fmt::format("{}: {}\n", records::Note::Level_Name(record.note().level()), record.note().cause());
    }
  }

  void program_output(std::string_view text) override { run_.output += text; }

  [[nodiscard]] runners::StopLevel stop_level() const override {
    return options_.stop_when && options_.stop_when(run_) ? runners::StopLevel::terminate : runners::StopLevel::none;
  }

  std::optional<std::string> take_control() override {
    return options_.control ? options_.control(run_) : std::nullopt;
  }

 private:
  static void append(auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); }

  void add_site(const records::Sites& sites, int index) {
    GoSite& site = run_.sites.emplace_back();
    for (std::uint32_t stack = sites.stacks(index); stack != 0; stack = parents_.at(stack - 1)) {
      const records::Frame& frame = frames_.at(leaves_.at(stack - 1) - 1);
      site.frames.push_back({functions_.at(frame.function() - 1), frame});
    }
    if (sites.types(index) != 0) site.type = types_.at(sites.types(index) - 1).name();
    site.size_class = sites.size_classes(index);
  }

  GoRun& run_;
  const GoOptions& options_;
  std::vector<records::Function> functions_;
  std::vector<records::Frame> frames_;
  std::vector<std::uint32_t> parents_, leaves_;
  std::vector<records::Type> types_;
};

std::vector<fs::path> files_in(const std::string& names, const fs::path& folder) {
  std::vector<fs::path> files;
  std::istringstream words(names);
  for (std::string name; words >> name;) files.push_back(folder / name);
  return files;
}

}  // namespace

std::int64_t GoRun::total(const std::string& metric, std::string_view function) const {
  std::int64_t sum = 0;
  for (const GoSite& site : sites) {
    const auto is_it = [&](const GoFrame& frame) { return frame.function.name().ends_with(function); };
    if (site.values.contains(metric) && std::ranges::any_of(site.frames, is_it)) sum += site.values.at(metric);
  }
  return sum;
}

std::string GoRun::of(std::string_view function) const {
  return fmt::format("{} objects, {} bytes; in use {}, {}", total("alloc_objects", function),
                     total("alloc_space", function), total("inuse_objects", function), total("inuse_space", function));
}

GoExecutable::GoExecutable(const std::string& package, Scope scope, const Words& flags) : scope_(scope) {
  setup_.toolchain.go = runners::find_program({{"go"}});
  setup_.package.module_folder = HEAPLIGHT_GO_PROGRAMS;
  setup_.folder = setup_.package.folder = setup_.package.module_folder / package;
  setup_.flags = flags;
  setup_.environment = {{"GOTOOLCHAIN", "local"}, {"GOFLAGS", "-buildvcs=false"}, {"GOWORK", "off"}};
  std::istringstream listed(go({"list", "-f",
                                "{{context.GOROOT}}\n{{len context.ReleaseTags}}\n{{.ImportPath}}\n{{.Name}}\n"
                                "{{join .GoFiles ` `}}\n{{join .TestGoFiles ` `}}\n{{join .XTestGoFiles ` `}}"}));
  const auto line = [&] {
    std::string text;
    std::getline(listed, text);
    return text;
  };
  setup_.toolchain.root = line();
  setup_.toolchain.minor_version = std::stoi(line());
  setup_.package.import_path = line();
  setup_.package.name = line();
  for (auto* files : {&setup_.package.files, &setup_.package.test_files, &setup_.package.external_test_files}) {
    *files = files_in(line(), setup_.folder);
  }

  const runners::go::Instrumentation instrumentation = instrument(setup_, scope);
  Words replacements;
  for (const auto& [path, text] : instrumentation.files) {
    replacements.push_back(fmt::format(R"("{}": "{}")", path.string(), scratch_.write(path.filename(), text).string()));
  }
  const fs::path overlay =
      scratch_.write("overlay.json", fmt::format(R"({{"Replace": {{{}}}}})", fmt::join(replacements, ",")));
  Words arguments = scope == Scope::test ? Words{"test", "-c", "-vet=off"} : Words{"build"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  arguments.insert(arguments.end(), {"-overlay", overlay, "-o", scratch_ / "executable",
                                     fmt::format("-ldflags={}", fmt::join(instrumentation.linker_flags, " "))});
  std::ignore = go(arguments);
}

std::string GoExecutable::go(Words arguments) const {
  arguments.insert(arguments.begin(), setup_.toolchain.go);
  ListeningHost host;
  const auto result = run_tool({arguments, setup_.folder, setup_.environment}, host, runners::ToolOutput::hidden);
  if (!result.status.succeeded()) throw std::runtime_error(result.output);
  return result.output;
}

GoRun GoExecutable::run(const std::string& name, const GoOptions& options) const {
  Words arguments{scratch_ / "executable"};
  if (scope_ == Scope::program) {
    arguments.push_back(name);
  } else if (name.starts_with("Benchmark")) {
    arguments.insert(arguments.end(), {"-test.run=^$", "-test.bench=" + name, "-test.benchtime=50x"});
  } else {
    arguments.push_back("-test.run=" + name + '$');
  }
  if (options.warm_up) arguments.emplace_back("-test.count=2");
  arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());

  GoRun run;
  AddingHost host(run, options);
  records::Header header;
  header.set_sample_bytes(options.sample_bytes);
  run.end =
      record({arguments, setup_.folder, options.environment}, setup_, {scope_, name, options.warm_up}, header, host);
  return run;
}

}  // namespace heaplight::test
