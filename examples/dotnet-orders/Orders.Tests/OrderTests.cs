namespace Orders.Tests;

public class OrderTests
{
    [Fact]
    public void PrintsAPackingList()
    {
        string list = Report.PackingList(Day(2_000));

        Assert.StartsWith("2 of model 0 for customer 0\n2 of model 1 for customer 1\n", list);
        Assert.Equal(2_000, list.AsSpan().Count('\n'));
    }

    [Fact]
    public void CountsUnitsSold()
    {
        var units = Report.UnitsSold(Day(5_000));

        Assert.Equal(100, units[new Product(model: 7, size: 2)]);
    }

    [Fact]
    public async Task ReadsALog()
    {
        string path = Path.GetTempFileName();
        try
        {
            await File.WriteAllLinesAsync(path, Log(1_000));

            List<Order> orders = await OrderLog.ReadAsync(path);

            Assert.Equal(1_000, orders.Count);
        }
        finally
        {
            File.Delete(path);
        }
    }

    [Fact]
    public void ArchivesAWeek()
    {
        var archive = new Archive(daysKept: 3);
        for (int day = 0; day < 7; day++)
        {
            archive.AddDay(Day(5_000));
            GC.Collect(); // When the runtime would collect by itself depends on the processor's cache.
        }

        Assert.Equal(15_000, archive.Count);
    }

    static IEnumerable<string> Log(int orders) =>
        Enumerable.Range(0, orders).Select(n => $"{n},customer {n % 300},{n % 100},{n % 5},2");

    static IEnumerable<Order> Day(int orders) => Log(orders).Select(OrderLog.Parse);
}
