using Xunit;

namespace Shop;

public abstract class Basics
{
    [Fact] public void Opens() => Stock.Keep(7);
}

public class CartTests : Basics
{
    [Fact] public void Adds() => Stock.KeepAsSet("COUNT");

    [Fact]
    public void Sleeps()
    {
        System.GC.Collect();
        System.Threading.Thread.Sleep(600);
    }

    [Fact] public void AddsMore() => Stock.Keep(1000);

    [Theory]
    [InlineData(2, "a|b (c)")]
    [InlineData(30, "d.e=f")]
    public void Counts(int count, string label) => Stock.Keep(label == "" ? 0 : count);

    [Fact(DisplayName = "It fails")]
    public void Fails()
    {
        Stock.Keep(4);
        Assert.Fail("out of stock");
    }

    [Fact(Skip = "closed")] public void Skips() => Stock.Keep(5);

    [Fact]
    public void Crashes()
    {
        Stock.Keep(6);
        Environment.FailFast("on fire");
    }

    public class Inner
    {
        [Fact]
        public async Task Awaits()
        {
            Stock.Keep(1);
            await Task.Run(() => Stock.Keep(8));
        }
    }
}
