// Asks Go what is to be built. Each function throws UserError if there is no Go that will do, or no such package.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runners/go/building/build_flags.h"
#include "runners/go/package.h"
#include "runners/go/recording/instrumentation.h"
#include "runners/runner.h"

namespace heaplight::runners::go {

struct Target {
  BuildSetup setup;
  Scope scope = Scope::program;
  /// What tells `go` the package: one path, or the names of files.
  std::vector<std::string> operands;
  std::filesystem::path project;    ///< The folder of the workspace, of the module or else of the package.
  std::filesystem::path workspace;  ///< go.work; empty if there is none.

  [[nodiscard]] bool is_list_of_files() const { return setup.package.import_path == "command-line-arguments"; }
  /// For the user.
  [[nodiscard]] std::string name() const {
    return is_list_of_files() ? setup.package.folder.string() : setup.package.import_path;
  }
};

/// What a `go run` command says about its build.
struct RunBuild {
  std::string go = "go";
  std::filesystem::path folder;
  Flags flags;
  std::vector<std::string> operands;
};

/// The tests or the program that the request's file is part of. Throws NotInBuild if Go leaves the file out.
Target target_of(const TestRequest& request, RunHost& host);

Target target_of(const RunBuild& build, const Launch& launch, RunHost& host);

/// The real paths of the user's files that it is built from.
std::vector<std::filesystem::path> inputs_of(const Target& target, RunHost& host);

}  // namespace heaplight::runners::go
