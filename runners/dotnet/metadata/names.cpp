#include "runners/dotnet/metadata/names.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "runners/dotnet/metadata/byte_reader.h"
#include "runners/dotnet/metadata/declarations.h"
#include "runners/dotnet/metadata/generated_name.h"
#include "runners/dotnet/metadata/nested_functions.h"
#include "runners/dotnet/metadata/spelling.h"

namespace heaplight::runners::dotnet::metadata {
namespace {

using Made = GeneratedName::Kind;

/// A member's name within its type.
struct Member {
  enum class Parameters : std::uint8_t { listed, indexes, none };

  std::string name;
  std::string accessor;  ///< Such as ".get". It follows an indexer's parameters.
  Parameters parameters = Parameters::listed;

  [[nodiscard]] std::string text() const { return name + (parameters == Parameters::indexes ? "[]" : "") + accessor; }
};

/// How many of the generic parameters are the type's own, as "List`1" says.
std::size_t arity_of(std::string_view type) {
  const std::string_view digits = type.substr(std::min(type.rfind('`'), type.size() - 1) + 1);
  std::size_t arity = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), arity);
  return arity;
}

std::string plain_name(std::string_view name) {
  const std::optional<GeneratedName> made = generated_name(name);
  if (!made) return std::string(name.substr(0, name.rfind('`')));
  if (made->kind == Made::file_type) return std::string(made->label);
  if (made->kind == Made::lambda_holder) return "{lambdas}";
  if (made->kind == Made::closure) return "{closure}";
  if (made->kind == Made::state_machine) return "{state machine}";
  return '{' + std::string(made->kind == Made::anonymous_type ? "anonymous" : made->label) + '}';
}

/// The names of types and of members depend on each other: a closure is named for a method, and a conversion for a
/// type.
class Namer {
 public:
  explicit Namer(const Tables& tables) : tables_(tables) {}

  std::string type(Row row, TypeArguments arguments) {
    const std::string_view name = name_of(tables_, row);
    if (namespace_of(tables_, row) == "System") {
      if (std::optional<std::string> brief = shorthand(name, arguments)) return std::move(*brief);
    }
    // It is the task of an async method. The builder that it is nested in would only hide which.
    if (name == "AsyncStateMachineBox`1" && arguments.size() == 2) {
      return "System.Runtime.CompilerServices.AsyncStateMachineBox" + in_angles(arguments.last(1));
    }
    return qualified(row, arguments);
  }

  MethodName method(RowNumber row) {
    const Row owner = type_declaring(tables_, row);
    const std::string_view name = tables_.string(column::method_name, row);
    const RowNumber starter = name == "MoveNext" ? method_starting(tables_, owner.number) : 0;
    MethodName named = written_method(starter != 0 ? starter : row);
    named.is_state_machine = starter != 0;
    // "<Main>" is the entry point that waits for an async `Main`.
    named.starts_state_machine = name == "<Main>" || state_machine_of(tables_, row);
    return named;
  }

 private:
  MethodName written_method(RowNumber row) {
    const Row owner = type_declaring(tables_, row);
    const std::vector<std::string> of_type = generic_parameters_of(tables_, owner);
    const std::vector<std::string> of_method = generic_parameters_of(tables_, {Table::method_def, row});
    const Row shown_owner = is_nested_function(row) ? written_type(tables_, owner) : owner;
    // Those that a closure adds are the generic parameters of its method.
    const std::size_t shown = std::min(generic_parameters_of(tables_, shown_owner).size(), of_type.size());
    const std::string scope = qualified(shown_owner, {}) + '.';
    const Member named = function(row, TypeArguments(of_type).subspan(shown), of_method);

    std::vector<std::string> list = parameters(row);
    std::string full = named.name;
    if (named.parameters == Member::Parameters::listed) {
      full += '(' + listed(list) + ')';
    } else if (named.parameters == Member::Parameters::indexes) {
      if (named.accessor != ".get" && !list.empty()) list.pop_back();
      full += '[' + listed(list) + ']';
    }
    return {scope + named.text(), scope + full + named.accessor};
  }

  std::string qualified(Row row, TypeArguments arguments) {
    std::vector<std::string> own;
    if (arguments.empty() && row.table == Table::type_def) {
      own = generic_parameters_of(tables_, row);
      arguments = own;
    }
    const std::vector<Row> nesting = nesting_of(tables_, row);
    std::string scope(namespace_of(tables_, nesting.front()));
    std::string written_scope;
    TypeArguments of_closure;
    for (const Row level : nesting) {
      const std::string_view name = name_of(tables_, level);
      const bool is_last = level.number == row.number;
      const TypeArguments taken = is_last ? arguments : arguments.first(std::min(arity_of(name), arguments.size()));
      arguments = arguments.subspan(taken.size());
      const std::optional<GeneratedName> made = level.table == Table::type_def ? generated_name(name) : std::nullopt;
      if (made && made->kind == Made::anonymous_type) return anonymous_type(level, taken, !own.empty());
      if (!scope.empty()) scope += '.';
      if (made && made->kind == Made::state_machine) {
        scope = written_scope + state_machine(level, of_closure, taken);
      } else if (made && (made->kind == Made::closure || made->kind == Made::lambda_holder)) {
        scope += made->kind == Made::closure ? closure(level, taken) : plain_name(name) + in_angles(taken);
        of_closure = taken;
      } else {
        scope += plain_name(name) + in_angles(taken);
        written_scope = scope + '.';
      }
    }
    return std::string(keyword_or(scope));
  }

  /// Its generic parameters are named for its properties: "<Name>j__TPar".
  std::string anonymous_type(Row row, TypeArguments types, bool is_open) {
    std::vector<std::string> properties = generic_parameters_of(tables_, row);
    for (std::size_t index = 0; index < properties.size(); ++index) {
      std::string& property = properties[index];
      if (const auto made = generated_name(property)) property = std::string(made->origin);
      if (!is_open && index < types.size()) property.insert(0, types[index] + ' ');
    }
    return properties.empty() ? "new { }" : "new { " + listed(properties) + " }";
  }

  std::string closure(Row row, TypeArguments arguments) {
    const std::string_view origin = origin_of_closure(tables_, row.number);
    return origin.empty() ? "{closure}" : origin_name(row, origin, arguments) + ".{closure}";
  }

  std::string state_machine(Row row, TypeArguments of_closure, TypeArguments own) {
    const RowNumber starter = method_starting(tables_, row.number);
    if (starter == 0) return "{state machine}";
    const bool is_iterator = state_machine_of(tables_, starter)->is_iterator;
    return function(starter, of_closure, own).text() + (is_iterator ? ".{iterator}" : ".{state machine}");
  }

  [[nodiscard]] bool is_nested_function(RowNumber row) const {
    const std::optional<GeneratedName> made = generated_name(tables_.string(column::method_name, row));
    return made && made->is_function();
  }

  /// Within the type that the user wrote it in.
  Member function(RowNumber row, TypeArguments of_closure, TypeArguments own) {
    const std::optional<GeneratedName> made = generated_name(tables_.string(column::method_name, row));
    if (!made || !made->is_function()) return member(row, own);
    // A lambda is never generic, but repeats the generic parameters of its method if no closure has them.
    if (made->kind == Made::lambda && of_closure.empty()) std::swap(of_closure, own);
    return {origin_name(type_declaring(tables_, row), made->origin, of_closure) + '.' +
            nested_function_label(tables_, row) + in_angles(own)};
  }

  std::string origin_name(Row holder, std::string_view origin, TypeArguments arguments) {
    const RowNumber row = method_called(tables_, written_type(tables_, holder).number, origin);
    return row != 0 ? member(row, arguments).text() : plain_name(origin) + in_angles(arguments);
  }

  Member member(RowNumber row, TypeArguments arguments) {
    constexpr std::uint32_t has_special_name = 0x800;
    const std::string_view name = tables_.string(column::method_name, row);
    const auto type_label = [&] { return plain_name(name_of(tables_, type_declaring(tables_, row))); };
    const std::size_t count = parameter_count(tables_.blob(column::method_signature, row));
    if (name == ".ctor") return {type_label().starts_with('{') ? "{constructor}" : type_label()};
    if (name == ".cctor") return {"{static constructor}"};
    if (name == "Finalize" && count == 0) return {'~' + type_label()};
    if (name == "<Main>$" || name == "<Main>") return {"Main"};
    if (name.starts_with('<')) return {plain_name(name) + in_angles(arguments)};

    const std::size_t start = name.rfind('.') + 1;
    const std::string_view own = name.substr(start);
    // The explicit implementation of an operator lacks the flag.
    const bool is_special = (tables_.number(column::method_flags, row) & has_special_name) != 0 || start > 0;
    Member named = is_special ? special_member(row, own, count) : Member{std::string(own)};
    if (start > 0) named.name.insert(0, interface_name(name.substr(0, start - 1)) + '.');
    named.name += in_angles(arguments);
    return named;
  }

  Member special_member(RowNumber row, std::string_view name, std::size_t parameter_count) {
    if (const std::optional<std::string> symbol = operator_name(name)) {
      return {symbol->starts_with("operator") ? *symbol : *symbol + ' ' + signature(row).result};
    }
    for (const std::string_view prefix : {"get_", "set_", "add_", "remove_"}) {
      if (!name.starts_with(prefix)) continue;
      const Row modifier = result_modifier(tables_.blob(column::method_signature, row));
      const bool is_init = modifier && name_of(tables_, modifier) == "IsExternalInit";
      const std::string accessor = is_init ? ".init" : '.' + std::string(prefix.substr(0, prefix.size() - 1));
      if (parameter_count > (prefix == "get_" ? 0 : 1)) return {"this", accessor, Member::Parameters::indexes};
      return {std::string(name.substr(prefix.size())), accessor, Member::Parameters::none};
    }
    return {std::string(name)};
  }

  MethodSignature signature(RowNumber row) {
    // A conversion's name has a signature in it, which in a damaged file can lead back to the conversion.
    constexpr int most_signatures = 16;
    require(++signatures_ <= most_signatures);
    std::vector<std::string> of_type = generic_parameters_of(tables_, type_declaring(tables_, row));
    for (std::string& name : of_type) {
      if (const auto made = generated_name(name)) name = 'T' + std::string(made->origin);
    }
    const std::vector<std::string> of_method = generic_parameters_of(tables_, {Table::method_def, row});
    return method_signature(
        tables_.blob(column::method_signature, row),
        {[this](Row named, TypeArguments arguments) { return type(named, arguments); }, of_type, of_method});
  }

  std::vector<std::string> parameters(RowNumber row) {
    constexpr std::uint32_t in = 1;
    constexpr std::uint32_t out = 2;
    std::vector<std::string> list = signature(row).parameters;
    for (const RowNumber parameter : tables_.list(column::method_params, row)) {
      // The result has position 0.
      const std::uint32_t position = tables_.number(column::param_position, parameter);
      if (position == 0 || position > list.size()) continue;
      std::string& text = list[position - 1];
      const std::uint32_t direction = tables_.number(column::param_flags, parameter) & (in | out);
      if (text.starts_with("ref ") && (direction == in || direction == out)) {
        text.replace(0, 3, direction == in ? "in" : "out");
      }
      // A query's lambdas have parameters such as "<>h__TransparentIdentifier0".
      const std::string_view name = tables_.string(column::param_name, parameter);
      if (!name.empty() && !name.starts_with('<')) text.append(" ").append(name);
    }
    // A local function is handed the variables that it captures.
    std::erase_if(list, [](const std::string& text) { return text.ends_with("{closure}"); });
    return list;
  }

  const Tables& tables_;
  int signatures_ = 0;
};

}  // namespace

std::string type_name(const Tables& tables, Row type, TypeArguments arguments) {
  return Namer(tables).type(type, arguments);
}

MethodName method_name(const Tables& tables, RowNumber method) { return Namer(tables).method(method); }

}  // namespace heaplight::runners::dotnet::metadata
