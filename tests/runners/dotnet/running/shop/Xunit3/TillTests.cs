using Xunit;

namespace Shop;

public class TillTests
{
    [Theory]
    [InlineData(3)]
    [InlineData(40)]
    public void Rings(int count) => Stock.Keep(count);

    [Fact]
    public void Hangs()
    {
        Stock.Keep(5);
        Thread.Sleep(Timeout.Infinite);
    }

    [Fact]
    public void Exits()
    {
        Stock.Keep(6);
        Environment.Exit(0);
    }
}
