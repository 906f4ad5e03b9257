#include "runners/go/analysis/allocated_types.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <string_view>

#include "runners/go/analysis/function_code.h"
#include "runners/go/analysis/program_image.h"

namespace heaplight::runners::go {
namespace {

using Stack = std::span<const std::uint64_t>;

enum class Makes : std::uint8_t {
  value,    ///< One of the type that it is passed.
  slice,    ///< Elements of the type that it is passed.
  map,      ///< Any part of a map of the type that it is passed.
  box,      ///< What an interface value points at. It is passed no type.
  fixed,    ///< Always the same.
  unknown,  ///< It only keeps a later row from matching.
};

/// A function of the runtime that compiled code calls to allocate.
struct Allocator {
  std::string_view prefix;
  Makes makes = Makes::unknown;
  Register type = Register::ax;
  std::string_view name;       ///< Of what it makes, short of anything better.
  std::uint64_t box_size = 0;  ///< In bytes.
};

/// The first row that matches counts.
constexpr Allocator allocators[] = {
    {.prefix = "runtime.newobject", .makes = Makes::value},
    {.prefix = "runtime.mallocgc", .makes = Makes::value, .type = Register::bx},
    {.prefix = "runtime.makechan", .makes = Makes::value},
    {.prefix = "runtime.makeslice", .makes = Makes::slice},
    {.prefix = "runtime.newarray", .makes = Makes::slice},
    {.prefix = "runtime.growslice", .makes = Makes::slice, .type = Register::si},
    {.prefix = "runtime.moveSliceNoScan"},
    {.prefix = "runtime.moveSliceNoCapNoScan"},
    {.prefix = "runtime.moveSlice", .makes = Makes::slice},
    {.prefix = "runtime.makemap_small", .makes = Makes::fixed, .name = "map header"},
    {.prefix = "runtime.makemap", .makes = Makes::map},
    {.prefix = "runtime.mapclone"},
    {.prefix = "runtime.map", .makes = Makes::map},
    {.prefix = "maps.clone", .makes = Makes::map},
    {.prefix = "runtime.convT16", .makes = Makes::box, .name = "boxed 2-byte value", .box_size = 2},
    {.prefix = "runtime.convT32", .makes = Makes::box, .name = "boxed 4-byte value", .box_size = 4},
    {.prefix = "runtime.convT64", .makes = Makes::box, .name = "boxed 8-byte value", .box_size = 8},
    {.prefix = "runtime.convTstring", .makes = Makes::box, .name = "boxed string", .box_size = 16},
    {.prefix = "runtime.convTslice", .makes = Makes::box, .name = "boxed slice", .box_size = 24},
    {.prefix = "runtime.convT", .makes = Makes::value},
    {.prefix = "runtime.concatstring", .makes = Makes::fixed, .name = "string"},
    {.prefix = "runtime.slicebytetostring", .makes = Makes::fixed, .name = "string"},
    {.prefix = "runtime.slicerunetostring", .makes = Makes::fixed, .name = "string"},
    {.prefix = "runtime.intstring", .makes = Makes::fixed, .name = "string"},
    {.prefix = "runtime.rawstring", .makes = Makes::fixed, .name = "string"},
    {.prefix = "runtime.gostring", .makes = Makes::fixed, .name = "string"},
    {.prefix = "runtime.concatbyte", .makes = Makes::fixed, .name = "[]byte"},
    {.prefix = "runtime.stringtoslicebyte", .makes = Makes::fixed, .name = "[]byte"},
    {.prefix = "runtime.rawbyteslice", .makes = Makes::fixed, .name = "[]byte"},
    {.prefix = "runtime.gobytes", .makes = Makes::fixed, .name = "[]byte"},
    {.prefix = "internal/bytealg.MakeNoZero", .makes = Makes::fixed, .name = "[]byte"},
    {.prefix = "runtime.stringtoslicerune", .makes = Makes::fixed, .name = "[]rune"},
    {.prefix = "runtime.rawruneslice", .makes = Makes::fixed, .name = "[]rune"},
    // What maps are made of, with buckets and with Swiss tables.
    {.prefix = "runtime.(*hmap)."},
    {.prefix = "runtime.makeBucketArray"},
    {.prefix = "runtime.hashGrow"},
    {.prefix = "runtime.growWork"},
    {.prefix = "runtime.evacuate"},
    {.prefix = "runtime.moveToBmap"},
    {.prefix = "internal/runtime/maps."},
};

const Allocator* allocator_named(std::string_view name) {
  const auto* const found =
      std::ranges::find_if(allocators, [&](const Allocator& allocator) { return name.starts_with(allocator.prefix); });
  return found != std::end(allocators) ? found : nullptr;
}

/// Descriptors spell out the aliases that people write.
std::string as_written(std::string name) {
  constexpr std::string_view any = "interface {}";
  for (std::size_t at = 0; (at = name.find(any, at)) != std::string::npos;) name.replace(at, any.size(), "any");
  constexpr std::string_view bytes = "]uint8";
  for (std::size_t at = 1; (at = name.find(bytes, at)) != std::string::npos; ++at) {
    const bool is_package = name.find_first_of(" ,;])}", at + 1) > at + bytes.size() && at + bytes.size() < name.size();
    if (!is_package && name[name.find_last_not_of("0123456789", at - 1)] == '[')
      name.replace(at, bytes.size(), "]byte");
  }
  return name;
}

std::optional<AllocatedType> value_of(const TypeDescriptor& type) {
  // The compiler lays a closure out as a structure, for which it makes no comparison.
  if (type.name.starts_with("struct { F uintptr") && !type.is_comparable) return AllocatedType{"closure"};
  return AllocatedType{as_written(std::string(type.name)), type.kind == TypeKind::array};
}

/// mallocgc also makes arrays, so its type is the block's only if the block has room for just one.
bool holds_one(std::uint64_t block_bytes, std::uint64_t size) {
  constexpr std::uint64_t tiny_block = 16;
  return block_bytes <= tiny_block || block_bytes < 2 * size;
}

}  // namespace

struct AllocatedTypes::State {
  /// A generic function is handed its types by its callers; this bounds how far up they are looked for.
  static constexpr int most_callers = 64;

  struct Call {
    const FunctionCode* code = nullptr;
    const Instruction* instruction = nullptr;
    std::uint64_t caller = 0;  ///< The address of the function that it is in.
    Stack outer;               ///< The rest of the stack.
  };

  /// Nothing if the stack's first address stands for an inlined call.
  std::optional<Call> call_at(Stack stack) {
    const std::optional<CompiledFunction> function = executable->function_at(stack.front() - 1);
    if (!function) return std::nullopt;
    const FunctionCode& code = functions.try_emplace(function->address, *executable, *function).first->second;
    const Instruction* const instruction = code.call_before(stack.front());
    if (instruction == nullptr) return std::nullopt;
    return Call{&code, instruction, function->address, stack.subspan(1)};
  }

  /// The arguments of the function that `inner` is in.
  FunctionCode::Arguments arguments_around(const Call& inner) {
    return [this, inner](Register which) -> std::optional<std::uint64_t> {
      for (Stack rest = inner.outer; !rest.empty() && callers_left-- > 0; rest = rest.subspan(1)) {
        if (const std::optional<Call> call = call_at(rest)) {
          // Stacks leave out wrappers, which change the arguments.
          return call->instruction->target == inner.caller ? argument_of(*call, which) : std::nullopt;
        }
        if (executable->function_at(rest.front() - 1).value_or(CompiledFunction{}).address != inner.caller) break;
      }
      return std::nullopt;
    };
  }

  std::optional<std::uint64_t> argument_of(const Call& call, Register which) {
    return call.code->value_before(*call.instruction, which, arguments_around(call));
  }

  std::optional<AllocatedType> boxed_by(const Call& call, const Allocator& allocator) {
    const std::uint64_t word = call.code->word_paired_with(*call.instruction, arguments_around(call)).value_or(0);
    // An interface with methods starts with a table of them, whose second word is the type.
    const bool is_type = executable->constant_at(word) == allocator.box_size;
    const auto type = executable->type_at(is_type ? word : executable->constant_at(word + 8).value_or(0));
    const bool needs_box = type && type->kind != TypeKind::map && type->kind != TypeKind::channel &&
                           type->kind != TypeKind::pointer && type->kind != TypeKind::function;
    if (!needs_box || type->size != allocator.box_size) return AllocatedType{std::string(allocator.name)};
    // The box of a string or slice is only its header, which must not be taken for its content.
    const bool is_header = allocator.box_size > 8;
    return AllocatedType{(is_header ? "boxed " : "") + as_written(std::string(type->name))};
  }

  std::optional<AllocatedType> made_by(const Call& call, std::uint64_t block_bytes) {
    const std::optional<CompiledFunction> callee = executable->function_at(call.instruction->target);
    const Allocator* const allocator = callee ? allocator_named(callee->name) : nullptr;
    if (allocator == nullptr || allocator->makes == Makes::unknown) return std::nullopt;
    if (allocator->makes == Makes::box) return boxed_by(call, *allocator);
    if (allocator->makes == Makes::fixed) {
      return AllocatedType{std::string(allocator->name), allocator->name.starts_with("[]")};
    }
    // Until Go 1.20, growslice took the type first, as the others do.
    const bool is_first = allocator->makes == Makes::slice && executable->is_before_go_1_20();
    const auto type = executable->type_at(argument_of(call, is_first ? Register::ax : allocator->type).value_or(0));
    if (!type) return std::nullopt;
    if (allocator->makes == Makes::map) return type->kind == TypeKind::map ? value_of(*type) : std::nullopt;
    if (block_bytes < type->size) return std::nullopt;
    if (allocator->makes == Makes::slice) return AllocatedType{as_written("[]" + std::string(type->name)), true};
    if (callee->name == "runtime.mallocgc" && !holds_one(block_bytes, type->size)) return std::nullopt;
    return value_of(*type);
  }

  std::unique_ptr<ProgramImage> executable;
  std::map<std::uint64_t, FunctionCode> functions;
  int callers_left = 0;
};

AllocatedTypes::AllocatedTypes(const std::filesystem::path& executable)
    : state_(std::make_unique<State>(ProgramImage::open(executable))) {}

AllocatedTypes::~AllocatedTypes() = default;

bool AllocatedTypes::is_readable() const { return state_->executable != nullptr; }

std::optional<AllocatedType> AllocatedTypes::type_at(Stack stack, std::uint64_t block_bytes) {
  // Versions differ in how many of the runtime's frames they keep, so the first call from outside them decides.
  for (; is_readable() && !stack.empty(); stack = stack.subspan(1)) {
    const std::optional<CompiledFunction> function = state_->executable->function_at(stack.front() - 1);
    if (function && allocator_named(function->name) != nullptr) continue;
    state_->callers_left = State::most_callers;
    const std::optional<State::Call> call = state_->call_at(stack);
    return call ? state_->made_by(*call, block_bytes) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace heaplight::runners::go
