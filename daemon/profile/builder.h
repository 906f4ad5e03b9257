// Builds a profile from records, trusting none of them. One thread at a time may use a builder.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "daemon/profile/profile.h"
#include "daemon/profile/user_code.h"
#include "protocol/error.h"

namespace heaplight::records {
class Record;
}

namespace heaplight::profile {

/// A record that contradicts the ones before it. The profile so far is still sound.
class InvalidRecord : public UserError {
 public:
  using UserError::UserError;
};

/// Gives the path by which the user knows a recorded source file.
using SourcePathMap = std::function<std::string(const std::string&)>;

/// Gives the user's rules, once the header has named the project's root, which may be empty.
/// A UserError from it becomes a warning in the profile, and the built-in rules apply.
using CodeRulesSource = std::function<CodeRules(const std::string& project_root)>;

class Builder {
 public:
  explicit Builder(SourcePathMap source_path = {}, CodeRulesSource code_rules = {});
  ~Builder();
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  /// Throws InvalidRecord. A kind of record that this version does not know is skipped.
  void add(const records::Record& record);
  void add_note(messages::Note note);

  /// Null before the header. Its cost does not depend on the number of stacks.
  [[nodiscard]] std::shared_ptr<const Profile> snapshot() const;
  /// The files that the user's frames are in, as the records name them.
  [[nodiscard]] std::set<std::string> user_files() const;
  /// The number of the first record that defined it.
  [[nodiscard]] std::uint32_t number_in_records(TypeId type) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::profile
