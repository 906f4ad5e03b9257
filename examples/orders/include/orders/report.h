// Adds up orders, and prints the result.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "orders/catalog.h"
#include "orders/order_log.h"

namespace orders {

struct ProductSales {
  std::map<std::string, long> units_by_name;
};

struct CustomerSpending {
  std::map<std::string, long> cents_by_name;
};

struct Summary {
  int order_count = 0;
  long revenue_cents = 0;
  ProductSales products;
  CustomerSpending customers;
};

Summary summarize(const std::vector<Order>& orders, const Catalog& catalog);

/// 1205 is "$12.05".
std::string format_money(long cents);

std::string render(const Summary& summary);

/// From the text of a day's log to the text of its report.
std::string daily_report(const std::string& log, const Catalog& catalog);

}  // namespace orders
