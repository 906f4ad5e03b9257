#include "runners/native/builds/dependency_records.h"

#include <cstdint>
#include <cstring>
#include <map>
#include <vector>

namespace heaplight::runners::native {
namespace {

constexpr std::size_t word_bytes = 4;

/// 0 if there is none left.
std::uint32_t take_word(std::string_view& bytes) {
  std::uint32_t word = 0;
  if (bytes.size() >= word_bytes) std::memcpy(&word, bytes.data(), word_bytes);
  bytes.remove_prefix(std::min(word_bytes, bytes.size()));
  return word;
}

}  // namespace

// `ninja -t deps` would tell the same, but it may compact the log under a build that is running.
std::set<std::string> ninja_dependencies(std::string_view log, const std::function<bool(std::string_view)>& is_wanted) {
  constexpr std::string_view signature = "# ninjadeps\n";
  constexpr std::uint32_t lists_inputs = 1U << 31;
  if (!log.starts_with(signature)) return {};
  log.remove_prefix(signature.size());
  const std::uint32_t version = take_word(log);
  if (version != 3 && version != 4) return {};

  std::vector<std::string_view> paths;
  std::map<std::uint32_t, std::string_view> latest_inputs;
  while (!log.empty()) {
    const std::uint32_t head = take_word(log);
    const std::size_t size = head & ~lists_inputs;
    if (size < word_bytes || size > log.size()) break;
    std::string_view record = log.substr(0, size);
    log.remove_prefix(size);
    if ((head & lists_inputs) == 0) {
      // A path is padded with zeros, and followed by a checksum.
      record.remove_suffix(word_bytes);
      paths.push_back(record.substr(0, record.find('\0')));
    } else if (const std::uint32_t output = take_word(record); output < paths.size() && is_wanted(paths[output])) {
      const std::size_t time_bytes = version == 3 ? word_bytes : 2 * word_bytes;
      latest_inputs[output] = record.substr(std::min(time_bytes, record.size()));
    }
  }

  std::set<std::string> files;
  for (auto [output, inputs] : latest_inputs) {
    while (inputs.size() >= word_bytes) {
      if (const std::uint32_t input = take_word(inputs); input < paths.size()) files.emplace(paths[input]);
    }
  }
  return files;
}

std::set<std::string> make_dependencies(std::string_view rules) {
  constexpr std::string_view blanks = " \t\r\n";
  std::set<std::string> files;
  std::string word;
  bool is_after_colon = false;
  const auto end_word = [&] {
    if (is_after_colon && !word.empty()) files.insert(word);
    is_after_colon = is_after_colon || word.ends_with(':');
    word.clear();
  };
  for (std::size_t index = 0; index < rules.size(); ++index) {
    const std::string_view rest = rules.substr(index);
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      end_word();
      index = rules.find('\n', index);
    } else if (rest.starts_with("\\ ") || rest.starts_with("\\#") || rest.starts_with("$$")) {
      word += rules[++index];
    } else if (rest.starts_with('#')) {
      index = std::min(rules.find('\n', index), rules.size()) - 1;
    } else if (blanks.find(rest.front()) == std::string_view::npos) {
      word += rest.front();
    } else {
      end_word();
      if (rest.starts_with('\n')) is_after_colon = false;
    }
  }
  end_word();
  return files;
}

}  // namespace heaplight::runners::native
