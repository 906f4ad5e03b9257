// Reads the order log, in which a line is `STATUS,CUSTOMER,CODE*QUANTITY,CODE*QUANTITY...`.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace orders {

struct Item {
  std::string code;
  long quantity = 1;
};

struct Order {
  std::string customer;
  std::vector<Item> items;
};

/// Nothing for an order that was not paid.
std::optional<Order> parse_order(const std::string& line);

std::vector<Order> read_orders(const std::string& log);

}  // namespace orders
