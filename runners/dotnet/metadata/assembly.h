// A managed assembly and its portable PDB, read from their files. Both are untrusted: whatever makes no sense is
// "unknown". One thread at a time may use an Assembly.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heaplight::runners::dotnet {

/// A row of a metadata table, as the runtime numbers it.
enum class Token : std::uint32_t { none };

struct SourcePosition {
  std::string file;  ///< As the compiler wrote it.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// As the user wrote it: the body of an async method, an iterator, a lambda or a local function is named for its
/// method.
struct MethodName {
  std::string name;       ///< "Shop.Cart<T>.Add"
  std::string full_name;  ///< "Shop.Cart<T>.Add(T item, int count)"
  /// It only starts a state machine, whose `MoveNext` has the same name.
  bool starts_state_machine = false;
  bool is_state_machine = false;
};

struct DeclaredMethod {
  Token token{};
  std::string name;  ///< As in the metadata: ".ctor", "System.IDisposable.Dispose".
  /// The full names of its attributes' types.
  std::vector<std::string> attributes;
  /// `MoveNext` of its state machine, if it is async.
  Token async_body = Token::none;
  bool is_static = false;
};

struct DeclaredType {
  std::vector<DeclaredMethod> methods;
  /// As for `find_type`; empty if it has none.
  std::string base_type;
  /// The simple name of the assembly that has the base type; empty for this one.
  std::string base_assembly;
};

class Assembly {
 public:
  /// Null unless the file is a managed assembly. Its PDB is the embedded one, or the one that matches beside it.
  static std::unique_ptr<Assembly> open(const std::filesystem::path& file);
  ~Assembly();
  Assembly(const Assembly&) = delete;
  Assembly& operator=(const Assembly&) = delete;

  /// The MVID, which differs between builds.
  [[nodiscard]] std::array<std::uint8_t, 16> version_id() const;
  /// The simple names of the assemblies that it refers to.
  [[nodiscard]] std::vector<std::string> references() const;
  /// Such as ".NETCoreApp,Version=v10.0"; empty if it does not say.
  [[nodiscard]] std::string target_framework() const;
  /// Such as "Release"; empty if it does not say.
  [[nodiscard]] std::string configuration() const;
  /// Whether it lets the JIT optimize, which makes lines approximate.
  [[nodiscard]] bool is_optimized() const;

  /// As C# spells it, given the names of its generic arguments: "System.Collections.Generic.List<Shop.Order>", "int".
  [[nodiscard]] std::optional<std::string> type_name(Token type, std::span<const std::string> arguments) const;
  [[nodiscard]] std::optional<MethodName> method_name(Token method) const;
  /// `name` is as reflection spells it: "Shop.Outer+Inner`1".
  [[nodiscard]] std::optional<DeclaredType> find_type(std::string_view name) const;

  [[nodiscard]] bool has_lines() const;
  /// The statement that an IL offset belongs to; for hidden code, the nearest visible one.
  [[nodiscard]] std::optional<SourcePosition> position_at(Token method, std::uint32_t il_offset) const;
  /// The first line of the method's body.
  [[nodiscard]] std::optional<SourcePosition> position_of(Token method) const;
  [[nodiscard]] std::vector<std::string> source_files() const;

 private:
  struct State;
  explicit Assembly(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace heaplight::runners::dotnet
