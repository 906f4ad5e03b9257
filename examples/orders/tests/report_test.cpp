#include "orders/report.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace orders {
namespace {

constexpr int product_count = 40;
constexpr int customer_count = 61;

Catalog coffee_catalog() {
  Catalog catalog;
  for (int index = 0; index < product_count; ++index) {
    const std::string number = std::to_string(index);
    catalog.add("coffee-" + number, {"Single origin coffee no. " + number, 1250});
  }
  return catalog;
}

/// Each order is for three bags, and every tenth is cancelled.
std::string log_of_a_day(int order_count) {
  std::string log;
  for (int index = 0; index < order_count; ++index) {
    log += index % 10 == 9 ? "cancelled" : "paid";
    log += ",customer-" + std::to_string(index % customer_count) + "@example.com";
    log += ",coffee-" + std::to_string(index % product_count) + "*2";
    log += ",coffee-" + std::to_string(index / 7 % product_count) + '\n';
  }
  return log;
}

class OrderReport : public testing::Test {
 protected:
  Catalog catalog = coffee_catalog();
};

TEST_F(OrderReport, SummarizesADay) {
  const std::string report = daily_report(log_of_a_day(5000), catalog);
  EXPECT_EQ(report.substr(0, report.find('\n')), "4500 orders, $168750.00");
}

TEST_F(OrderReport, AddsUpACustomersOrders) {
  const Summary summary = summarize(read_orders("paid,ada,coffee-1*2\npaid,ada,coffee-2\n"), catalog);
  EXPECT_EQ(summary.customers.cents_by_name.at("ada"), 3750);
}

TEST_F(OrderReport, RejectsAnUnknownProduct) {
  EXPECT_THROW(daily_report("paid,ada,tea-1\n", catalog), std::out_of_range);
}

TEST(OrderLog, ReadsQuantities) {
  const Order order = parse_order("paid,ada,coffee-1*4,coffee-2").value();
  ASSERT_EQ(order.items.size(), 2U);
  EXPECT_EQ(order.items[0].quantity, 4);
  EXPECT_EQ(order.items[1].quantity, 1);
}

TEST(OrderLog, MayBeEmpty) { EXPECT_TRUE(read_orders("").empty()); }

class Money : public testing::TestWithParam<std::pair<long, const char*>> {};

TEST_P(Money, HasTwoDecimals) { EXPECT_EQ(format_money(GetParam().first), GetParam().second); }

INSTANTIATE_TEST_SUITE_P(Amounts, Money,
                         testing::Values(std::pair{0L, "$0.00"}, std::pair{1205L, "$12.05"}, std::pair{99L, "$0.99"}));

}  // namespace
}  // namespace orders
