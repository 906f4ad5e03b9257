// Decides which of a program's tests a request means.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "protocol/error.h"
#include "runners/native/frameworks/definition.h"
#include "runners/native/frameworks/report.h"

namespace heaplight::runners::native {

struct WantedTest {
  std::string name;
  std::filesystem::path file;
  std::optional<Definition> definition;  ///< If the file's text has a test of this name.
  int line = 0;                          ///< 0 when unknown.
};

/// `definitions` are those of the request's file.
WantedTest wanted_by(const TestRequest& request, const std::vector<Definition>& definitions);

/// Those that are defined in the file.
Report tests_of(const std::filesystem::path& file, const Report& listed);

/// One test, every instance of one, or none.
Report select(const WantedTest& wanted, const Report& listed);

/// Whether it is worth building another program from the file, when this one lacks the test.
bool may_be_elsewhere(const WantedTest& wanted, const Report& listed);

UserError no_such_test(const WantedTest& wanted, const Report& listed, const std::string& program);

}  // namespace heaplight::runners::native
