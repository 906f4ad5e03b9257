#include "tests/runners/shop.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace heaplight::test {

Finished Shop::run(const std::string& script) const {
  return run_script(parent_, fmt::format("{}cd '{}' && {}", prologue_, name_, script));
}

std::string Shop::check_run(const std::string& script, int status) const {
  const Finished finished = run(script);
  EXPECT_EQ(finished.status, status) << script << '\n' << finished.output << finished.errors;
  return finished.output + finished.errors;
}

std::int64_t Shop::profile_for(const Figure& figure, const std::string& arguments, int status) {
  const std::filesystem::path file = parent_ / "last.run";
  std::filesystem::remove(file);
  const std::size_t space = arguments.find(' ');
  printed = check_run(
      fmt::format("heaplight {} -o '{}'{}", arguments.substr(0, space), file.string(), arguments.substr(space)),
      status);
  const nlohmann::json view = report(figure.view);
  if (!view.contains("rows")) return -1;
  for (const nlohmann::json& row : view.at("rows")) {
    if (row.at("name").get<std::string>().ends_with(figure.name_ending)) return row.at(figure.field);
  }
  return 0;
}

nlohmann::json Shop::report(const std::string& view) const {
  const Finished finished = run_script(parent_, "heaplight report last.run --json --view " + view);
  return nlohmann::json::parse(finished.output, nullptr, false);
}

}  // namespace heaplight::test
