// An http or https URL in its parts, some of which may be secret.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/workspace/imports/libcurl.h"

namespace heaplight::workspace {

class Url {
 public:
  /// Throws UserError, which does not repeat the text.
  explicit Url(const std::string& text);

  /// Empty if it has none.
  [[nodiscard]] std::string part(CURLUPart which) const;
  void set_part(CURLUPart which, const std::string& text);
  /// The first value that the query gives for `name`.
  [[nodiscard]] std::optional<std::string> parameter(std::string_view name) const;

  /// HOST[:PORT]
  [[nodiscard]] std::string server() const;
  /// Without the user, the password and the query.
  [[nodiscard]] std::string shown() const;
  /// How long it asks the server to measure before it answers.
  [[nodiscard]] std::chrono::seconds measuring_time() const;

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts_{libcurl().url(), libcurl().url_cleanup};
};

}  // namespace heaplight::workspace
