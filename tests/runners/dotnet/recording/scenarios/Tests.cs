// Each part of a test makes its own power of ten of orders, so a total tells which parts were counted.
using MS = Microsoft.VisualStudio.TestTools.UnitTesting;

namespace Scoped;

public class Xunit2 : Xunit.IClassFixture<Xunit2.Shared>
{
    public sealed class Shared : IDisposable
    {
        public Shared() => Drop(1_000_000);
        public void Dispose() => Drop(1_000_000);
    }

    [Xunit.Fact]
    public void Plain() => Drop(1);

    [Xunit.Fact]
    public async Task Awaits()
    {
        Keep(1);
        await Task.Delay(20);
        GC.Collect();
        await Task.Run(() => Drop(10));
        await File.ReadAllBytesAsync(typeof(Order).Assembly.Location);
    }

    [Xunit.Fact]
    public Task ReturnsTask() => Task.Delay(20).ContinueWith(_ => Drop(1));

    [Xunit.Fact]
    public async void AsyncVoid()
    {
        await Task.Delay(20);
        Drop(1);
    }

    [Xunit.Theory]
    [Xunit.InlineData(1)]
    [Xunit.InlineData(10)]
    public void Throws(int count)
    {
        try { throw new InvalidOperationException(); } catch (InvalidOperationException) { Drop(count); }
        try { Xunit.Assert.Fail("stop"); } finally { Drop(100); }
    }
}

public abstract class Xunit2Base : IDisposable
{
    protected Xunit2Base() => Drop(10);
    void IDisposable.Dispose() => Drop(100);

    [Xunit.Fact]
    public void Inherited() => Drop(1);
}

public class Xunit2Fixture : Xunit2Base, Xunit.IAsyncLifetime
{
    readonly Task background = Task.Factory.StartNew(() => Drop(100_000), TaskCreationOptions.LongRunning);

    public async Task InitializeAsync()
    {
        await Task.Delay(5);
        Drop(1000);
    }

    public async Task DisposeAsync()
    {
        await background;
        Drop(10_000);
    }
}

public abstract class NUnitBase
{
    [NUnit.Framework.SetUp]
    public virtual void Prepare() => Drop(10);

    [NUnit.Framework.OneTimeSetUp]
    public void PrepareAll() => Drop(1_000_000);
}

public class NUnitFixture : NUnitBase
{
    public override void Prepare() => Drop(100);

    [NUnit.Framework.TearDown]
    public void Finish() => Drop(1000);

    [NUnit.Framework.TestCase(1)]
    [NUnit.Framework.TestCase(2)]
    public async ValueTask Cases(int count)
    {
        await Task.Delay(5);
        Drop(count);
    }
}

[MS.TestClass]
public class MSTestFixture
{
    public MSTestFixture() => Drop(10);

    [MS.TestInitialize]
    public void Prepare() => Drop(100);

    [MS.TestCleanup]
    public void Finish() => Drop(1000);

    [MS.TestMethod]
    public async Task Fails()
    {
        await Task.Delay(5);
        Drop(1);
        throw new InvalidOperationException();
    }
}
