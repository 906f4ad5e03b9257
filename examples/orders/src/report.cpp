#include "orders/report.h"

#include <utility>

namespace orders {
namespace {

Summary with_order(Summary summary, const Order& order, const Catalog& catalog) {
  ++summary.order_count;
  for (const Item& item : order.items) {
    const Product& product = catalog.find(item.code);
    const long cents = item.quantity * product.price_cents;
    summary.revenue_cents += cents;
    summary.products.units_by_name[product.name] += item.quantity;
    summary.customers.cents_by_name[order.customer] += cents;
  }
  return summary;
}

std::string render_row(const std::string& label, const std::string& value) {
  return "  " + label + ": " + value + '\n';
}

}  // namespace

Summary summarize(const std::vector<Order>& orders, const Catalog& catalog) {
  Summary summary;
  for (const Order& order : orders) {
    summary = with_order(summary, order, catalog);
  }
  return summary;
}

std::string format_money(long cents) {
  return '$' + std::to_string(cents / 100) + (cents % 100 < 10 ? ".0" : ".") + std::to_string(cents % 100);
}

std::string render(const Summary& summary) {
  std::string text = std::to_string(summary.order_count) + " orders, " + format_money(summary.revenue_cents) + '\n';
  text += "Units sold\n";
  for (const auto& [name, units] : summary.products.units_by_name) text += render_row(name, std::to_string(units));
  text += "Customers\n";
  for (const auto& [name, cents] : summary.customers.cents_by_name) text += render_row(name, format_money(cents));
  return text;
}

std::string daily_report(const std::string& log, const Catalog& catalog) {
  const std::vector<Order> orders = read_orders(log);
  const Summary summary = summarize(orders, catalog);
  return render(summary);
}

}  // namespace orders
