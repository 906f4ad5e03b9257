#include "orders/order_log.h"

#include <cstdlib>
#include <cstring>
#include <sstream>
#include <utility>

namespace orders {
namespace {

/// Cuts `line` up in place.
std::vector<std::string> split_fields(char* line) {
  std::vector<std::string> fields;
  while (const char* field = strsep(&line, ",")) fields.emplace_back(field);
  return fields;
}

Item parse_item(const std::string& field) {
  const std::size_t star = field.find('*');
  if (star == std::string::npos) return {field};
  return {field.substr(0, star), std::strtol(field.c_str() + star + 1, nullptr, 10)};
}

}  // namespace

std::optional<Order> parse_order(const std::string& line) {
  char* copy = strdup(line.c_str());
  const std::vector<std::string> fields = split_fields(copy);
  if (fields.size() < 2 || fields[0] != "paid") {
    return std::nullopt;
  }

  Order order;
  order.customer = fields[1];
  for (std::size_t index = 2; index < fields.size(); ++index) order.items.push_back(parse_item(fields[index]));
  std::free(copy);
  return order;
}

std::vector<Order> read_orders(const std::string& log) {
  std::vector<Order> orders;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (auto order = parse_order(line)) orders.push_back(std::move(*order));
  }
  return orders;
}

}  // namespace orders
