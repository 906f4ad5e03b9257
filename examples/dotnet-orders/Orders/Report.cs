namespace Orders;

public static class Report
{
    public static Dictionary<Product, int> UnitsSold(IEnumerable<Order> orders)
    {
        var units = new Dictionary<Product, int>();
        foreach (Order order in orders)
        {
            units[order.Product] = units.GetValueOrDefault(order.Product) + order.Quantity;
        }

        return units;
    }

    public static string PackingList(IEnumerable<Order> orders)
    {
        IEnumerable<string> lines = orders.Select(PackingLine);
        return lines.Aggregate("", (list, line) => list + line);
    }

    static string PackingLine(Order order) =>
        $"{order.Quantity} of model {order.Product.Model} for {order.Customer}\n";
}
