#include "daemon/formats/pprof/dropped_frames.h"

// Unlike std::regex, it does not recurse on the text, and gives up on an expression that would take for ever.
#define BOOST_REGEX_STANDALONE
#include <boost/regex.hpp>
#include <string_view>

namespace heaplight::formats {
namespace {

/// The expressions are written for names without parameters.
std::string without_parameters(const std::string& name) {
  std::size_t open = name.find('(');
  const auto is_part_of_name = [&] {
    const std::string_view text = name;
    return text.substr(open).starts_with("(anonymous namespace)") ||
           (text.substr(0, open).ends_with("operator") && text.substr(open).starts_with("()"));
  };
  while (open != std::string::npos && is_part_of_name()) open = name.find('(', open + 1);
  return name.substr(0, open);
}

}  // namespace

std::vector<bool> find_dropped_functions(ImportedProfile& profile) {
  std::vector<bool> is_dropped(profile.functions.size());
  if (profile.drop_frames.empty()) return is_dropped;
  try {
    const boost::regex drop(profile.drop_frames);
    const boost::regex keep(profile.keep_frames);
    for (std::size_t i = 0; i < is_dropped.size(); ++i) {
      const std::string name = without_parameters(profile.functions[i].name);
      is_dropped[i] = boost::regex_match(name, drop) && !boost::regex_match(name, keep);
    }
  } catch (const std::runtime_error&) {
    is_dropped.assign(is_dropped.size(), false);
    profile.notes.push_back({messages::NoteLevel::warning,
                             "The profile's drop_frames or keep_frames is not a regular expression that Heaplight can "
                             "use, so every frame is shown."});
  }
  return is_dropped;
}

}  // namespace heaplight::formats
