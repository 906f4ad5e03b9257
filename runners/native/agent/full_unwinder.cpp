#include "runners/native/agent/full_unwinder.h"

#include <unwind.h>

#include "runners/counting/agent/stack_walker.h"

namespace heaplight::agent {

[[gnu::noinline]] StackTrie::Index FullUnwinder::walk(std::uintptr_t leaf, StackTrie& trie, CodeMap& code,
                                                      const SharedTables& tables) {
  struct Trace {
    std::uintptr_t leaf;
    PageVector<std::uintptr_t>& addresses;
  } trace{leaf, addresses_};
  addresses_.resize(0);
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& [first, addresses] = *static_cast<Trace*>(data);
        int is_interrupted = 0;
        const std::uintptr_t ip = _Unwind_GetIPInfo(context, &is_interrupted);
        if (ip < lowest_code_address) return _URC_END_OF_STACK;
        if (addresses.size() == 0 && ip != first) return _URC_NO_REASON;
        return addresses.push_back(ip + (is_interrupted != 0 ? 1 : 0)) ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &trace);

  StackTrie::Index node = StackTrie::root;
  for (const std::uintptr_t* address = addresses_.end(); address-- != addresses_.begin();) {
    const std::uint32_t location = code.find(*address, tables).location;
    if (location != 0) node = trie.child(node, location, tables);
  }
  return node;
}

}  // namespace heaplight::agent
