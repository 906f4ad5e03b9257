// What the shop sells.
#pragma once

#include <map>
#include <string>

namespace orders {

struct Product {
  std::string name;
  long price_cents = 0;
};

class Catalog {
 public:
  void add(const std::string& code, Product product);

  /// Throws std::out_of_range for an unknown code.
  [[nodiscard]] const Product& find(const std::string& code) const;

 private:
  std::map<std::string, Product> products_;
};

}  // namespace orders
