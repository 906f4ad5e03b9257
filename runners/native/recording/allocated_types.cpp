#include "runners/native/recording/allocated_types.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <string_view>

#include "runners/native/recording/code_roles.h"
#include "runners/native/source/new_expression.h"
#include "runners/storage/text_file.h"

namespace heaplight::runners::native {
namespace {

/// The name after `std::` and the library's inline namespace; empty for any other name.
std::string_view in_standard_library(std::string_view name) {
  for (const std::string_view prefix : {"std::__cxx11::", "std::__1::", "std::", "__gnu_cxx::"}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return {};
}

bool is_standard(std::string_view name, std::initializer_list<std::string_view> beginnings) {
  const std::string_view rest = in_standard_library(name);
  return std::ranges::any_of(beginnings, [&](std::string_view beginning) { return rest.starts_with(beginning); });
}

/// Storage for one element is an array all the same if one of these asked for it.
bool is_for_contiguous_storage(std::span<const CodeAddress> calls) {
  for (const CodeAddress& call : calls) {
    if (call.binary == nullptr) break;
    for (const SourceFrame& frame : std::views::reverse(call.binary->frames_at(call.address))) {
      const std::string& name = frame.function->name.qualified;
      const bool is_plumbing = name.ends_with("::allocate") || is_standard(name, {"__libcpp_", "__allocate_at_least<"});
      if (is_plumbing || is_allocator(*frame.function)) continue;
      return is_standard(name, {"_Vector_base<", "_Bvector_base<", "vector<", "__split_buffer<", "_Deque_base<",
                                "deque<", "basic_string<"}) ||
             name.ends_with("::_M_allocate_buckets");
    }
  }
  return false;
}

/// `new T[n]` stores the count before the elements if they have a destructor, padded to their alignment.
bool fits(const SourceType& type, std::uint64_t size) {
  if (!type.is_array || type.size == 0) return type.size != 0 && size == type.size;
  for (std::uint64_t cookie = sizeof(std::size_t); cookie <= size; cookie *= 2) {
    if (cookie > sizeof(std::size_t) && type.size % cookie != 0) break;
    if ((size - cookie) % type.size == 0) return true;
  }
  return size % type.size == 0;
}

std::optional<SourceType> built_in_type(const std::string& words) {
  const auto has = [&](std::string_view word) { return words.find(word) != std::string::npos; };
  static const std::map<std::string, std::uint64_t> others{
      {"bool", sizeof(bool)}, {"float", sizeof(float)}, {"wchar_t", sizeof(wchar_t)}, {"void", 0}};
  if (others.contains(words)) return SourceType{words, others.at(words)};
  const std::string_view first = std::string_view(words).substr(0, words.find(' '));
  const auto keywords = {"signed", "unsigned", "short", "long", "int", "char", "double"};
  if (std::ranges::count(keywords, first) == 0) return std::nullopt;

  // Spelled as GCC's debug information does, so that one type has one row.
  const std::string sign = has("unsigned") ? "unsigned " : "";
  if (has("double")) return SourceType{words, has("long") ? sizeof(long double) : sizeof(double)};
  if (has("char")) return SourceType{(sign.empty() && has("signed") ? "signed " : sign) + "char", 1};
  if (has("short")) return SourceType{"short " + sign + "int", sizeof(short)};
  if (has("long")) return SourceType{(has("long long") ? "long long " : "long ") + sign + "int", sizeof(long)};
  return SourceType{sign + "int", sizeof(int)};
}

/// Template arguments as both a source and a compiler would write them: with no spaces, scopes or needless `int`.
std::string comparable(std::string_view arguments) {
  std::string text;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (arguments.substr(at).starts_with("::")) {
      while (!text.empty() && (std::isalnum(static_cast<unsigned char>(text.back())) != 0 || text.back() == '_')) {
        text.pop_back();
      }
      ++at;
    } else if (arguments[at] != ' ') {
      text += arguments[at];
    }
  }
  for (const auto& [gcc, usual] :
       {std::pair<std::string_view, std::string_view>{"longlongunsignedint", "unsignedlonglong"},
        {"longunsignedint", "unsignedlong"},
        {"shortunsignedint", "unsignedshort"},
        {"unsignedint", "unsigned"},
        {"longint", "long"},
        {"shortint", "short"}}) {
    for (std::size_t at = 0; (at = text.find(gcc, at)) != std::string::npos;) text.replace(at, gcc.size(), usual);
  }
  return text;
}

/// Keeps the instances whose arguments start as written, if any do: an alias or a parameter hides them.
void narrow_to_arguments(std::vector<SourceType>& instances, const NewExpression& expression) {
  if (expression.arguments.empty()) return;
  std::string written = comparable(expression.name.back() + expression.arguments);
  written.pop_back();
  const auto differs = [&](const SourceType& type) {
    const std::string name = comparable(type.name);
    return name.find(written + '>') == std::string::npos && name.find(written + ',') == std::string::npos;
  };
  if (!std::ranges::all_of(instances, differs)) std::erase_if(instances, differs);
}

std::vector<SourceType> types_of(const NewExpression& expression, const SourceFunction& function, Binary& binary) {
  if (expression.name.empty()) return {{}};
  const auto built_in = built_in_type(expression.name.front());
  std::vector<SourceType> types = built_in
                                      ? std::vector{*built_in}
                                      : binary.types_named({expression.name, !expression.arguments.empty()}, function);
  narrow_to_arguments(types, expression);
  for (SourceType& type : types) {
    type.name.append(static_cast<std::size_t>(expression.pointers), '*');
    if (expression.pointers != 0) type.size = sizeof(void*);
    type.is_array = type.is_array || expression.is_array;
  }
  return types.empty() ? std::vector<SourceType>(1) : types;
}

std::string only_name_that_fits(const std::vector<SourceType>& types, std::uint64_t size) {
  const SourceType* found = nullptr;
  for (const SourceType& type : types) {
    // A type of unknown size cannot be ruled out.
    if (type.size == 0) return {};
    if (!fits(type, size)) continue;
    if (found != nullptr && (found->name != type.name || found->is_array != type.is_array)) return {};
    found = &type;
  }
  if (found == nullptr) return {};
  return found->is_array ? found->name + "[]" : found->name;
}

}  // namespace

std::string AllocatedTypes::type_of(std::span<const CodeAddress> calls, std::uint64_t size) {
  for (const CodeAddress& call : calls) {
    if (call.binary == nullptr || call.is_entry) break;
    const Clue& clue = clue_at(call);
    if (clue.kind == Clue::ask_caller) continue;

    if (clue.kind == Clue::allocator) {
      const SourceType& type = clue.types.front();
      if (type.size == 0 || size % type.size != 0) break;
      if (size != type.size || is_for_contiguous_storage(calls)) return type.name + "[]";
      // `make_shared` allocates the object inside its control block.
      const bool is_shared = is_standard(type.name, {"_Sp_counted_ptr_inplace<", "__shared_ptr_emplace<"});
      return is_shared && !type.first_argument.empty() ? type.first_argument : type.name;
    }
    return only_name_that_fits(clue.types, size);
  }
  return {};
}

const AllocatedTypes::Clue& AllocatedTypes::clue_at(const CodeAddress& call) {
  const auto [entry, is_new] = clues_.try_emplace({call.binary, call.address}, Clue{Clue::ask_caller});
  if (!is_new) return entry->second;
  const std::vector<SourceFrame>& frames = call.binary->frames_at(call.address);
  auto frame = std::ranges::find_if(frames, [](const SourceFrame& each) { return is_allocator(*each.function); });
  while (frame != frames.begin() && entry->second.kind == Clue::ask_caller) {
    entry->second = read_clue(*--frame, *call.binary);
  }
  return entry->second;
}

AllocatedTypes::Clue AllocatedTypes::read_clue(const SourceFrame& frame, Binary& binary) {
  const SourceFunction& function = *frame.function;
  const std::string& name = function.name.qualified;
  if (is_standard(name, {"__libcpp_"}) || name.find("::operator new") != std::string::npos) return {Clue::ask_caller};

  if (is_standard(name, {"__new_allocator<", "new_allocator<", "allocator<"}) && name.ends_with("::allocate")) {
    const auto element = binary.pointee_of_result(function);
    return element ? Clue{Clue::allocator, {*element}} : Clue{};
  }
  if (is_standard(name, {"make_unique<", "make_unique_for_overwrite<"})) {
    return {Clue::expression, {binary.first_template_argument(function).value_or(SourceType{})}};
  }
  // The runtime library holds these members of strings, and they allocate nothing else.
  if (binary.kind() == Binary::Kind::cpp_runtime) {
    if (is_standard(name, {"basic_string<char,"})) return {Clue::expression, {{"char", 1, true}}};
    if (is_standard(name, {"basic_string<wchar_t,"})) return {Clue::expression, {{"wchar_t", sizeof(wchar_t), true}}};
  }
  if (frame.position.file.empty() || frame.position.line == 0) return {};

  Clue clue{Clue::expression};
  for (const NewExpression& expression :
       new_expressions_at(tokens_of(frame.position.file), static_cast<int>(frame.position.line),
                          static_cast<int>(frame.position.column))) {
    std::ranges::move(types_of(expression, function, binary), std::back_inserter(clue.types));
  }
  return clue;
}

const std::vector<Token>& AllocatedTypes::tokens_of(const std::string& file) {
  const auto [entry, is_new] = tokens_.try_emplace(file);
  if (is_new) entry->second = tokenize(read_text(locate_(file)).value_or(""));
  return entry->second;
}

}  // namespace heaplight::runners::native
