// Each function allocates in one way, and its name is what a test looks for.
#include <cstdlib>
#include <list>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "site.h"

namespace shop {
struct Order {
  long id, total, lines;
};
struct Guarded {
  ~Guarded() { used(this); }
  long value = 0;
};
struct Basket {
  std::vector<int> items;
};
template <class T>
struct Box {
  T content;
};
}  // namespace shop

namespace bank {
// The same name and size as the shop's.
struct Order {
  long from, to, amount;
};
[[gnu::noinline]] void nearest_scope() { delete used(new Order()); }
}  // namespace bank

template <class T>
struct List {
  struct Node {
    T value;
    Node* next;
  };
  [[gnu::noinline]] static void add() { delete used(new Node()); }
  [[gnu::noinline]] static void add_value() { delete used(new T()); }
};

using Invoice = shop::Order;
// Compilers describe only the aliases that some variable has.
Invoice* latest_invoice;
using shop::Guarded;
#define MAKE_ORDER() new shop::Order

// clang-format off
SITE void qualified() { delete used(new shop::Order); }
SITE void aliased() { delete used(::new (std::nothrow) const Invoice{1, 2, 3}); }
SITE void over_lines() {
  const auto* const box = new shop::Box<long>{
      used(1L),
  };
  delete used(box);
}
SITE void other_instance() { delete used(new shop::Box<double>()); }
SITE void built_in() { delete[] used(new unsigned[used(7)]); }
SITE void pointers() { delete[] used(new shop::Order*[used(7)]); }
SITE void with_a_count() { delete[] used(new Guarded[used(3)]); }
SITE void local() { struct Local { int value; }; delete used(new Local()); }
SITE void* in_a_tail_call() { return new shop::Order; }
SITE void nested_in_a_template() { List<char>::add(); List<long>::add(); used(0); }
SITE void parameter() { List<shop::Order>::add_value(); used(0); }
SITE void unique() { used(std::make_unique<shop::Order>().get()); }
SITE void unique_array() { used(std::make_unique<shop::Order[]>(used(2)).get()); }
SITE void shared() { used(std::make_shared<shop::Order>().get()); }
SITE void vector_of_one() { used(std::vector<shop::Order>(used(1)).data()); }
SITE void list_node() { used(&std::list<int>(1).front()); }
SITE void string() { std::string text; text.reserve(used(100)); used(text.data()); }
SITE void from_malloc() { std::free(used(static_cast<shop::Order*>(std::malloc(sizeof(shop::Order))))); }
SITE void placed_in_malloc() { std::free(used(new (std::malloc(sizeof(shop::Order))) shop::Order)); }
SITE void behind_a_macro() { delete used(MAKE_ORDER()); }
SITE void copy() { const shop::Basket original{{1}}; used(shop::Basket(original).items.data()); }
// clang-format on

int main() {
  for (const auto site : {bank::nearest_scope,
                          qualified,
                          aliased,
                          over_lines,
                          other_instance,
                          built_in,
                          pointers,
                          with_a_count,
                          local,
                          nested_in_a_template,
                          parameter,
                          unique,
                          unique_array,
                          shared,
                          vector_of_one,
                          list_node,
                          string,
                          from_malloc,
                          placed_in_malloc,
                          behind_a_macro,
                          copy}) {
    used(site)();
  }
  used(in_a_tail_call());
}
