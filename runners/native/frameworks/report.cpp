#include "runners/native/frameworks/report.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <system_error>

#include "runners/storage/text_file.h"

namespace heaplight::runners::native {

std::set<std::string> names_in(const Report& tests) {
  std::set<std::string> names;
  for (const ReportedTest& test : tests) names.insert(test.name);
  return names;
}

ReportFile::ReportFile() : file_(memfd_create("test-report", MFD_CLOEXEC)) {
  if (!file_) throw std::system_error(errno, std::generic_category(), "Cannot make a file for the test's report");
}

std::string ReportFile::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), file_.get()); }

std::string ReportFile::read() const { return read_text(path()).value_or(""); }

}  // namespace heaplight::runners::native
