using NUnit.Framework;

namespace Shop;

public class ShelfTests
{
    [Test] public void Adds() => Stock.Keep(TestContext.Parameters.Get("count", 0));

    [TestCase(2, "a|b (c)")]
    [TestCase(30, "d.e=f")]
    [TestCase(400, "", TestName = "Many at once")]
    public void Counts(int count, string label) => Stock.Keep(count);

    [Test, Explicit] public void OnRequest() => Stock.Keep(3);

    [Test, Ignore("closed")] public void Skips() => Stock.Keep(5);
}

[TestFixture(6)]
[TestFixture(70)]
public class SizedTests(int size)
{
    [Test] public void Fills() => Stock.Keep(size);
}
