#include "daemon/web/replies.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>
#include <vector>

#include "protocol/generated/messages_json.h"

namespace heaplight::web {
namespace {

namespace requests = messages::requests;
using messages::Json;

/// A row takes about 30 bytes of the file, and the parts below seldom all use their shares.
constexpr std::size_t most_rows = 100'000;
constexpr std::size_t most_rows_per_variant = 20'000;
constexpr std::size_t most_metrics = 8;
constexpr std::size_t most_collections = 5000;
constexpr std::size_t most_collections_with_types = 100;
constexpr std::size_t most_class_rows = 30'000;

Json with(Json object, const Json& more) {
  object.update(more);
  return object;
}

/// Rows, and the lines and calls within them.
std::size_t count_rows(const Json& view) {
  std::size_t count = 0;
  for (const Json& row : view["rows"]) {
    ++count;
    for (const char* part : {"lines", "callers", "callees"}) count += row.contains(part) ? row[part].size() : 0;
  }
  return count;
}

bool is_whole(const Json& page) { return page["rows"].size() == page["row_count"]; }

/// Largest first, and with `user_first` the user's functions before all others.
std::vector<const Json*> ranked(const Json& rows, const char* figure, bool user_first = false) {
  std::vector<const Json*> order;
  for (const Json& row : rows) order.push_back(&row);
  std::ranges::stable_sort(order, std::greater(), [&](const Json* row) {
    return std::pair(user_first && row->value("is_user", false), std::abs(row->value(figure, 0.0)));
  });
  return order;
}

/// About `count` of the functions that a reader will select first: the top of each order, in turns.
std::vector<std::string> largest_keys(const Json& methods, std::size_t count) {
  const std::array orders{ranked(methods, "self"), ranked(methods, "self_objects"), ranked(methods, "total", true)};
  std::vector<std::string> keys;
  for (std::size_t rank = 0; rank < methods.size() && keys.size() < count; ++rank) {
    for (const std::vector<const Json*>& order : orders) {
      const std::string key = order[rank]->at("key");
      if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
    }
  }
  return keys;
}

/// The views of one metric, with or without Just My Code.
class Variant {
 public:
  Variant(EmbeddedDaemon& daemon, const std::string& metric, bool just_my_code, std::size_t rows, bool is_small)
      : daemon_(daemon),
        knows_(daemon.run().knows.value_or(messages::Knowledge())),
        query_{{"metric", metric}, {"just_my_code", just_my_code}},
        rows_(rows),
        is_small_(is_small) {}

  [[nodiscard]] Json take() const {
    Json views = query_;
    views["summary"] = ask(requests::summary.name);
    // No block is wider than the whole, so this leaves the root. The rest of the flame follows from the tree.
    views["root"] = ask(requests::flame.name, {{"min_share", 2}})["nodes"][0];
    views["tree"] = pruned_tree(requests::tree.name, Json::object(), share(25));
    views["inverted"] = pruned_tree(requests::tree.name, {{"invert", true}}, share(15));
    views["functions"] = pruned_tree(requests::functions.name, Json::object(), share(8));
    views["methods"] = largest_rows(requests::methods.name, share(10));
    if (knows_.lines) views["lines"] = largest_rows(requests::lines.name, share(6));
    views["graph"] = ask(requests::graph.name);
    if (knows_.sizes) views["sizes"] = ask(requests::sizes.name);
    if (knows_.types) views["types"] = largest_rows(requests::types.name, share(3));

    const std::size_t details = is_small_ ? 150 : query_["metric"] == daemon_.metric() ? 20 : 4;
    views["function_details"] = function_details(largest_keys(views["methods"]["rows"], details));
    views["type_details"] = knows_.types ? type_details(views["types"]["rows"], details, share(10)) : Json::array();
    if (knows_.sizes) {
      add_sizes_of_nodes(views["tree"]["rows"], details);
      if (knows_.lines) add_sizes_of_lines(views["lines"]["rows"], details);
    }
    return views;
  }

 private:
  [[nodiscard]] std::size_t share(std::size_t percent) const { return rows_ * percent / 100; }

  /// `params` may hold a `query` that narrows the variant's.
  [[nodiscard]] Json ask(std::string_view method, Json params = Json::object()) const {
    params["run"] = daemon_.run().run;
    params["query"] = with(query_, params.value("query", Json::object()));
    return daemon_.ask(method, params);
  }

  /// The tree with every node open, less its smallest nodes if it has more than `rows`.
  [[nodiscard]] Json pruned_tree(std::string_view method, const Json& params, std::size_t rows) const {
    const auto hiding_below = [&](double percent) {
      const Json pruning{{"expand_all", true}, {"hide_below_percent", percent}, {"limit", rows}};
      return with(ask(method, with(params, pruning)), {{"hidden_below_percent", percent}});
    };
    // The daemon would take long to open every node of a large tree.
    Json tree = hiding_below(is_small_ ? 0 : 0.01);
    for (const double percent : {0.03, 0.1, 0.3, 1.0, 3.0, 10.0}) {
      if (!is_whole(tree)) tree = hiding_below(percent);
    }
    return tree;
  }

  /// The top of the table in each order that it starts in.
  [[nodiscard]] Json largest_rows(std::string_view method, std::size_t rows) const {
    Json page = ask(method, {{"sort", "self"}, {"limit", rows}});
    if (is_whole(page)) return page;
    Json& kept = page["rows"];
    kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(rows / 3), kept.end());
    const auto identity = [](const Json& row) { return row["key"].dump() + row.value("source", Json()).dump(); };
    std::set<std::string> present;
    for (const Json& row : kept) present.insert(identity(row));
    for (const char* order : {"total", "self_objects"}) {
      Json more = ask(method, {{"sort", order}, {"limit", rows / 3}});
      for (Json& row : more["rows"]) {
        if (present.insert(identity(row)).second) kept.push_back(std::move(row));
      }
    }
    return page;
  }

  /// Each kind has its own share, so that one long listing does not cost the next functions their callers.
  [[nodiscard]] Json function_details(const std::vector<std::string>& keys) const {
    std::size_t call_rows = share(45);
    std::size_t source_rows = knows_.lines ? share(20) : 0;
    std::size_t disasm_rows = knows_.machine_code ? share(15) : 0;
    const std::size_t rows_each = share(2);
    Json details = Json::array();
    for (const std::string& key : keys) {
      if (call_rows == 0) break;
      const Json function{{"function", key}};
      const Json within{{"query", {{"within", key}}}};
      Json& detail = details.emplace_back(Json{{"key", key}});
      const auto add = [&](const char* name, Json view, std::size_t& rows_left) {
        const std::size_t rows = count_rows(view);
        rows_left -= std::min(rows, rows_left);
        if (rows <= share(15)) detail[name] = std::move(view);
      };
      add("callers", pruned_tree(requests::callers.name, function, rows_each), call_rows);
      add("callees", pruned_tree(requests::callees.name, function, rows_each), call_rows);
      add("peek", ask(requests::peek.name, function), call_rows);
      if (knows_.types) add("types", ask(requests::types.name, with(within, {{"limit", rows_each}})), call_rows);
      if (knows_.sizes) add("sizes", ask(requests::sizes.name, within), call_rows);
      if (source_rows > 0) add("source", ask(requests::source.name, function), source_rows);
      if (disasm_rows > 0) add("disasm", ask(requests::disasm.name, function), disasm_rows);
    }
    return details;
  }

  [[nodiscard]] Json type_details(const Json& types, std::size_t count, std::size_t rows) const {
    Json details = Json::array();
    for (std::size_t used = 0; details.size() < std::min(count, types.size()) && used < rows;) {
      const Json& key = types[details.size()]["key"];
      const Json of_type{{"query", {{"type", key}}}};
      Json& detail = details.emplace_back(Json{{"key", key}});
      detail["inverted"] = pruned_tree(requests::tree.name, with(of_type, {{"invert", true}}), rows / 8);
      if (knows_.sizes) detail["sizes"] = ask(requests::sizes.name, of_type);
      used += count_rows(detail["inverted"]);
    }
    return details;
  }

  void add_sizes_of_nodes(Json& rows, std::size_t count) const {
    std::vector<const Json*> largest = ranked(rows, "total");
    largest.resize(std::min(count, largest.size()));
    std::vector<std::string> path;
    for (Json& row : rows) {
      path.resize(row["depth"].get<std::size_t>());
      path.push_back(row["key"]);
      if (std::ranges::find(largest, &row) != largest.end()) row["sizes"] = ask(requests::sizes.name, {{"path", path}});
    }
  }

  void add_sizes_of_lines(Json& rows, std::size_t count) const {
    for (std::size_t i = 0; i < std::min(count, rows.size()); ++i) {
      if (rows[i].contains("source")) rows[i]["sizes"] = ask(requests::sizes.name, {{"line", rows[i]["source"]}});
    }
  }

  EmbeddedDaemon& daemon_;
  messages::Knowledge knows_;
  Json query_;
  std::size_t rows_;
  bool is_small_;
};

std::vector<std::string> metrics_to_keep(const EmbeddedDaemon& daemon) {
  std::vector<std::string> metrics{daemon.metric()};
  for (const messages::MetricTotal& total : daemon.run().totals) {
    if (total.name != daemon.metric() && metrics.size() < most_metrics) metrics.push_back(total.name);
  }
  return metrics;
}

/// Each request is a pass over all stacks, even one that Just My Code or its metric leaves few rows. So only a small
/// profile has time for the details of many functions.
bool has_few_stacks(EmbeddedDaemon& daemon, const std::vector<std::string>& metrics) {
  constexpr int most_nodes = 5000;
  const Json counting{{"run", daemon.run().run}, {"expand_all", true}, {"hide_below_percent", 1e-4}, {"limit", 0}};
  return std::ranges::all_of(metrics, [&](const std::string& metric) {
    return daemon.ask(requests::tree.name, with(counting, {{"query", {{"metric", metric}}}}))["row_count"] <=
           most_nodes;
  });
}

/// Of the first rows, once in each unit that the metrics have.
Json types_of_collections(EmbeddedDaemon& daemon, const Json& list) {
  Json types = Json::array();
  if (!list.contains("types")) return types;
  std::set<bool> seen;
  for (const messages::MetricTotal& total : daemon.run().totals) {
    if (!seen.insert(total.unit == "count").second) continue;
    for (std::size_t i = 0; i < std::min(list["rows"].size(), most_collections_with_types); ++i) {
      const Json params{{"run", daemon.run().run},
                        {"query", {{"metric", total.name}}},
                        {"limit", 0},
                        {"selected", list["rows"][i]["number"]}};
      const Json reply = daemon.ask(requests::collections.name, params);
      if (reply.contains("types")) types.push_back(reply["types"]);
    }
  }
  return types;
}

/// Those of the latest snapshots, oldest first. Each is whole, so that any two can be compared, and lists only its own
/// snapshot.
Json class_tables(EmbeddedDaemon& daemon) {
  Json tables = Json::array();
  Json params{{"run", daemon.run().run}};
  for (std::size_t rows = 0; rows < most_class_rows;) {
    Json table = daemon.ask(requests::classes.name, params);
    const std::size_t number = table["snapshot"];
    table["snapshots"] = Json::array({table["snapshots"][number - 1]});
    rows += table["rows"].size();
    tables.insert(tables.begin(), std::move(table));
    if (number == 1) break;
    params["snapshot"] = number - 1;
  }
  return tables;
}

}  // namespace

Json collect_replies(EmbeddedDaemon& daemon) {
  Json replies{{"metric", daemon.metric()}};
  encode(daemon.run(), replies["run"]);
  // It means nothing to the file's reader, and a URL may hold a password.
  replies["run"].erase("path");
  // There is no program behind the page.
  if (daemon.run().knows) replies["run"]["knows"]["instances"] = false;
  if (daemon.run().knows && daemon.run().knows->timeline) {
    replies["timeline"] = daemon.ask(requests::timeline.name, {{"run", daemon.run().run}, {"points", 4000}});
  }
  if (daemon.run().knows && daemon.run().knows->collections.value_or(false)) {
    replies["collections"] =
        daemon.ask(requests::collections.name, {{"run", daemon.run().run}, {"limit", most_collections}});
    replies["collection_types"] = types_of_collections(daemon, replies["collections"]);
  }
  if (daemon.run().knows && daemon.run().knows->snapshots.value_or(false)) replies["classes"] = class_tables(daemon);
  replies["variants"] = Json::array();
  if (daemon.run().totals.empty()) return replies;

  const std::vector<std::string> metrics = metrics_to_keep(daemon);
  const std::size_t rows = std::min(most_rows / (2 * metrics.size()), most_rows_per_variant);
  const bool is_small = has_few_stacks(daemon, metrics);
  // All at once, to keep the daemon's pool busy.
  std::vector<std::future<Json>> variants;
  for (const std::string& metric : metrics) {
    for (const bool just_my_code : {false, true}) {
      variants.push_back(
          std::async(std::launch::async, &Variant::take, Variant(daemon, metric, just_my_code, rows, is_small)));
    }
  }
  for (std::future<Json>& variant : variants) replies["variants"].push_back(variant.get());
  return replies;
}

}  // namespace heaplight::web
