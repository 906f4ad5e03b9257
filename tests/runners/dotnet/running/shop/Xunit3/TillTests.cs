using Xunit;

namespace Shop;

public class TillTests
{
    [Theory]
    [InlineData(3)]
    [InlineData(40)]
    public void Rings(int count) => Stock.Keep(count);
}
