#include "orders/catalog.h"

#include <stdexcept>
#include <utility>

namespace orders {

void Catalog::add(const std::string& code, Product product) { products_.insert_or_assign(code, std::move(product)); }

const Product& Catalog::find(const std::string& code) const {
  const auto found = products_.find(code);
  if (found == products_.end()) throw std::out_of_range("Unknown product " + code);
  return found->second;
}

}  // namespace orders
