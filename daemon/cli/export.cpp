#include "daemon/cli/export.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "daemon/cli/report/summary_text.h"
#include "daemon/formats/folded.h"
#include "daemon/formats/pprof/writer.h"
#include "daemon/formats/speedscope.h"
#include "daemon/views/summary.h"
#include "daemon/web/html_export.h"
#include "daemon/workspace/profile_source.h"
#include "protocol/file.h"
#include "protocol/text.h"

namespace heaplight::cli {
namespace {

using formats::ByteSink;

template <auto Write>
void write_profile(const ExportOptions& options, const ByteSink& sink) {
  const auto profile = workspace::open_profile(options.source);
  const profile::Metric& metric = profile->metric(options.metric);
  warn_about(views::run_info(*profile));
  Write(*profile, metric, sink);
}

void write_page(const ExportOptions& options, const ByteSink& sink) {
  web::write_html(options.source, options.metric, sink);
}

struct Format {
  std::string_view name;
  std::string_view extension;
  std::string_view other_names;  ///< What a user may try for it.
  bool is_for_terminal;
  void (*write)(const ExportOptions&, const ByteSink&);
};

constexpr Format known_formats[] = {
    {"folded", "txt", "collapsed", true, write_profile<formats::write_folded>},
    {"pprof", "pb.gz", "protobuf", false, write_profile<formats::write_pprof>},
    {"speedscope", "json", "", true, write_profile<formats::write_speedscope>},
    {"html", "html", "web", false, write_page},
};

const Format& format_named(const std::string& name) {
  const Format* likeliest = &known_formats[0];
  const std::string start = ascii_lowercase(name.substr(0, 2));
  for (const Format& format : known_formats) {
    if (format.name == name) return format;
    for (const std::string_view known : {format.name, format.extension, format.other_names}) {
      if (known.starts_with(start)) likeliest = &format;
    }
  }
  throw UserError(fmt::format("There is no format `{}`, only folded, pprof, speedscope and html.", name),
                  fmt::format("Use --format {}.", likeliest->name));
}

bool goes_to_terminal(const std::optional<std::string>& output) {
  if (!output) return isatty(STDOUT_FILENO) != 0;
  std::error_code ignored;
  if (!std::filesystem::is_character_file(*output, ignored)) return false;
  const int descriptor = open(output->c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  const bool is_terminal = isatty(descriptor) != 0;
  close(descriptor);
  return is_terminal;
}

}  // namespace

std::string format_names() {
  std::string names;
  for (const Format& format : known_formats) names += fmt::format("{}{}", names.empty() ? "" : ", ", format.name);
  return names;
}

int execute(const ExportOptions& options) {
  const Format& format = format_named(options.format);
  if (!format.is_for_terminal && goes_to_terminal(options.output)) {
    throw UserError(fmt::format("The {} format is not for a terminal.", format.name),
                    fmt::format("Add `-o profile.{}`, or redirect the output.", format.extension));
  }
  // Before a download or a long import.
  if (options.output) OutputFile::check_writable(*options.output);

  // Made late, so that Ctrl-C during either leaves no draft behind.
  std::optional<OutputFile> file;
  std::string pending;
  const auto flush = [&] {
    if (options.output && !file) file.emplace(*options.output);
    file ? file->write(pending) : write_all(STDOUT_FILENO, pending, "the output");
    pending.clear();
  };
  format.write(options, [&](std::string_view piece) {
    pending += piece;
    if (pending.size() >= 64 << 10) flush();
  });
  flush();
  if (file) file->publish();
  return 0;
}

}  // namespace heaplight::cli
