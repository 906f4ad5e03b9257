// The commands that make a GoogleTest program list its tests, or run some of them and no others.
#pragma once

#include <string>
#include <string_view>

#include "runners/native/gtest/report.h"
#include "runners/native/test_program.h"

namespace heaplight::runners::native::gtest {

/// The way of running the program that is most particular to the test of this full name.
Invocation invocation_for(const TestProgram& program, std::string_view name);

/// Runs the program. Throws UserError if it gives no list.
Report list_tests(const TestProgram& program, const Invocation& invocation, RunHost& host);

Command command_to_run(const Invocation& invocation, const std::string& filter, const std::string& report_path);

}  // namespace heaplight::runners::native::gtest
