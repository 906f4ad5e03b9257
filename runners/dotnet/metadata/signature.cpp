#include "runners/dotnet/metadata/signature.h"

#include <array>

#include "runners/dotnet/metadata/byte_reader.h"

namespace heaplight::runners::dotnet::metadata {
namespace {

enum class Element : std::uint8_t {
  pointer = 0x0F,
  by_reference = 0x10,
  value_type = 0x11,
  reference_type = 0x12,
  parameter_of_type = 0x13,
  array = 0x14,
  generic_instance = 0x15,
  typed_reference = 0x16,
  native_int = 0x18,
  native_uint = 0x19,
  function_pointer = 0x1B,
  object = 0x1C,
  vector = 0x1D,
  parameter_of_method = 0x1E,
  required_modifier = 0x1F,
  optional_modifier = 0x20,
  sentinel = 0x41,
};

Element read_element(ByteReader& reader) { return static_cast<Element>(reader.u8()); }

Row read_type_row(ByteReader& reader) {
  constexpr std::array tables{Table::type_def, Table::type_ref, Table::type_spec, Table::none};
  const std::uint32_t value = reader.compressed();
  return {tables[value & 3], value >> 2};
}

/// Leaves the reader at the method's result.
std::uint32_t read_parameter_count(ByteReader& reader) {
  constexpr std::uint32_t is_generic = 0x10;
  if ((reader.u8() & is_generic) != 0) reader.compressed();
  return reader.compressed();
}

class SignatureReader {
 public:
  SignatureReader(std::string_view signature, const SignatureScope& scope) : reader_(signature), scope_(scope) {}

  MethodSignature method() {
    const std::uint32_t count = read_parameter_count(reader_);
    MethodSignature signature{type()};
    signature.parameters = types(count);
    return signature;
  }

 private:
  std::vector<std::string> types(std::uint32_t count) {
    std::vector<std::string> names;
    for (; count > 0; --count) names.push_back(type());
    return names;
  }

  std::string type() {
    constexpr int deepest = 64;
    constexpr std::size_t most_text = 1 << 20;
    require(++depth_ <= deepest);
    std::string name = next_is_array() ? array() : element_type();
    --depth_;
    text_size_ += name.size() + 1;
    require(text_size_ <= most_text);
    return name;
  }

  [[nodiscard]] bool next_is_array() const {
    const auto next = static_cast<Element>(reader_.peek());
    return next == Element::vector || next == Element::array;
  }

  /// C# writes the outermost brackets first: `int[][,]` is a vector of matrices.
  std::string array() {
    const bool is_vector = read_element(reader_) == Element::vector;
    std::string name = type();
    const std::string brackets = '[' + std::string(is_vector ? 0 : read_rank() - 1, ',') + ']';
    return name.insert(name.find_last_not_of("[,]") + 1, brackets);
  }

  std::uint32_t read_rank() {
    constexpr std::uint32_t highest = 32;
    const std::uint32_t rank = reader_.compressed();
    require(rank >= 1 && rank <= highest);
    for (std::uint32_t sizes = reader_.compressed(); sizes > 0; --sizes) reader_.compressed();
    for (std::uint32_t lower_bounds = reader_.compressed(); lower_bounds > 0; --lower_bounds) reader_.compressed();
    return rank;
  }

  std::string element_type() {
    const Element element = read_element(reader_);
    switch (element) {
      case Element::pointer:
        return type() + '*';
      case Element::by_reference:
        return "ref " + type();
      case Element::value_type:
      case Element::reference_type:
        return scope_.type_name(read_type_row(reader_), {});
      case Element::generic_instance: {
        reader_.skip(1);
        const Row generic = read_type_row(reader_);
        return scope_.type_name(generic, types(reader_.compressed()));
      }
      case Element::parameter_of_type:
        return generic_parameter(scope_.of_type);
      case Element::parameter_of_method:
        return generic_parameter(scope_.of_method);
      case Element::function_pointer:
        return function_pointer();
      case Element::required_modifier:
      case Element::optional_modifier:
        read_type_row(reader_);
        return type();
      case Element::sentinel:
        return type();
      case Element::typed_reference:
        return "System.TypedReference";
      case Element::native_int:
        return "nint";
      case Element::native_uint:
        return "nuint";
      case Element::object:
        return "object";
      default:
        return primitive(static_cast<std::size_t>(element));
    }
  }

  static std::string primitive(std::size_t code) {
    constexpr std::array names{"void", "bool", "char", "sbyte", "byte",  "short",  "ushort",
                               "int",  "uint", "long", "ulong", "float", "double", "string"};
    require(code >= 1 && code <= names.size());
    return names[code - 1];
  }

  std::string generic_parameter(TypeArguments names) {
    const std::uint32_t index = reader_.compressed();
    require(index < names.size());
    return names[index];
  }

  std::string function_pointer() {
    const MethodSignature signature = method();
    std::string name = "delegate*<";
    for (const std::string& parameter : signature.parameters) name += parameter + ", ";
    return name + signature.result + '>';
  }

  ByteReader reader_;
  const SignatureScope& scope_;
  int depth_ = 0;
  std::size_t text_size_ = 0;
};

}  // namespace

MethodSignature method_signature(std::string_view signature, const SignatureScope& scope) {
  return SignatureReader(signature, scope).method();
}

std::size_t parameter_count(std::string_view signature) {
  ByteReader reader(signature);
  return read_parameter_count(reader);
}

Row result_modifier(std::string_view signature) {
  ByteReader reader(signature);
  read_parameter_count(reader);
  return read_element(reader) == Element::required_modifier ? read_type_row(reader) : Row();
}

Row generic_type_in(std::string_view signature) {
  ByteReader reader(signature);
  require(read_element(reader) == Element::generic_instance);
  reader.skip(1);
  return read_type_row(reader);
}

}  // namespace heaplight::runners::dotnet::metadata
