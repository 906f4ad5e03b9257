// Reads what compilers told a build tool about the files that they read. No tool is run.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace heaplight::runners::native {

/// What the wanted outputs were last made from, by the content of a `.ninja_deps`. Paths are as Ninja has them.
/// A log that is cut short, as while Ninja writes it, counts as far as it goes.
std::set<std::string> ninja_dependencies(std::string_view log, const std::function<bool(std::string_view)>& is_wanted);

/// The prerequisites of all rules in a `.d` file.
std::set<std::string> make_dependencies(std::string_view rules);

}  // namespace heaplight::runners::native
