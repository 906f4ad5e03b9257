using Microsoft.VisualStudio.TestTools.UnitTesting;

[assembly: DoNotParallelize]

namespace Shop;

[TestClass]
public class OrderTests
{
    public required TestContext TestContext { get; set; }

    [TestMethod]
    public void Adds()
    {
        Stock.KeepAsSet("COUNT");
        Stock.Keep(int.Parse((string)TestContext.Properties["count"]!));
    }

    [TestMethod]
    [DataRow(2, "a|b (c)")]
    [DataRow(30, "d.e=f")]
    public void Counts(int count, string label) => Stock.Keep(count);

    [TestMethod]
    public void Fails()
    {
        Stock.Keep(4);
        Assert.Fail("out of stock");
    }
}
