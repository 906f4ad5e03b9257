#include "runners/dart/recording/stacks.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "protocol/run.pb.h"
#include "runners/dart/recording/calls.h"

namespace heaplight::runners::dart {
namespace {

/// "Cart.add.<anonymous closure>"
std::string qualified_name(const Json& function) {
  std::string name = text_field(function, "name");
  // A constructor's name has its class in it already.
  for (const Json* inner = &function; text_field(*inner, "_kind") != "Constructor";) {
    inner = &field(*inner, "owner");
    const std::string type = text_field(*inner, "type");
    if (type != "@Function" && type != "@Class") break;
    name.insert(0, text_field(*inner, "name") + '.');
  }
  return name;
}

std::uint32_t declared_line(const Json& function) {
  const int line = number_field(field(function, "location"), "line");
  // An implicit constructor has none but its class's.
  return std::max(line > 0 ? line : number_field(field(field(function, "owner"), "location"), "line"), 0);
}

/// "dart:core" or "package:args"; empty for a file that is in no package.
std::string package_of(const std::string& uri) {
  const std::string first = uri.substr(0, uri.find('/'));
  if (uri.starts_with("dart:")) return first.substr(0, first.find("-patch"));
  return uri.starts_with("package:") ? first : "";
}

}  // namespace

std::uint32_t Stacks::stack_of(const Isolate& isolate, std::span<const std::size_t> stack, const Json& functions,
                               const std::string& class_id) {
  std::vector<std::uint32_t> frames;
  const Json* callee = nullptr;
  for (const std::size_t index : stack) {
    if (!functions.is_array() || index >= functions.size()) continue;
    const Json& entry = functions[index];
    const Json& reference = field(entry, "function");
    const Function& function = function_of(entry);
    std::uint32_t line = 0;
    if (function.is_own) {
      line = callee != nullptr ? lines_.of_call(isolate, reference, *callee)
                               : lines_.of_construction(isolate, reference, class_id);
      if (line == 0) {
        journal_.note(Notes::Level::info,
                      "Some allocations are shown on the first line of a function. Dart does not say which line it "
                      "was where several lines make the same call, or where a closure is called.",
                      "To tell two such lines apart, move one into a function of its own.");
      }
    }
    frames.push_back(frame_of(function, line != 0 ? line : function.line));
    callee = &reference;
  }
  std::uint32_t id = 0;
  for (const std::uint32_t frame : std::views::reverse(frames)) id = journal_.definitions.stack_of(id, frame);
  return id;
}

const Stacks::Function& Stacks::function_of(const Json& entry) {
  const Json& reference = field(entry, "function");
  const Json& location = field(reference, "location");
  const std::string name = qualified_name(reference), uri = text_field(field(location, "script"), "uri");
  const auto [known, is_new] = functions_.try_emplace({name, uri, integer_field(location, "tokenPos")});
  if (!is_new) return known->second;

  const std::filesystem::path file = file_of(text_field(entry, "resolvedUrl"));
  const bool is_dart = text_field(entry, "kind") == "Dart";
  const std::uint32_t line = declared_line(reference);
  records::Function record;
  record.set_name(name);
  record.set_module(package_of(uri));
  record.set_file(file.empty() ? uri : file.string());
  record.set_line(line);
  record.set_is_system(!is_dart || project_.is_system(uri, file));
  record.set_is_native(!is_dart);
  return known->second = {journal_.definitions.add(std::move(record)), line, project_.owns(uri, file)};
}

std::uint32_t Stacks::frame_of(const Function& function, std::uint32_t line) {
  const auto [known, is_new] = frames_.try_emplace({function.id, line});
  if (is_new) {
    records::Frame record;
    record.set_function(function.id);
    record.set_line(line);
    known->second = journal_.definitions.add(std::move(record));
  }
  return known->second;
}

}  // namespace heaplight::runners::dart
