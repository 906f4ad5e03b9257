namespace Orders;

/// <summary>Reads lines of the form <c>number,customer,model,size,quantity</c>.</summary>
public static class OrderLog
{
    public static Order Parse(string line)
    {
        string[] fields = line.Split(',');
        if (fields.Length != 5)
        {
            throw new FormatException($"An order has five fields: {line}");
        }

        var product = new Product(int.Parse(fields[2]), int.Parse(fields[3]));
        return new Order(int.Parse(fields[0]), fields[1], product, int.Parse(fields[4]));
    }

    public static async Task<List<Order>> ReadAsync(string path)
    {
        using var reader = new StreamReader(path);
        var orders = new List<Order>();
        while (await reader.ReadLineAsync() is { } line)
        {
            orders.Add(Parse(line));
        }

        return orders;
    }
}
