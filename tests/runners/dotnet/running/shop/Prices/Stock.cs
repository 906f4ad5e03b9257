using System.Runtime.CompilerServices;

namespace Shop;

public sealed class Price;

public static class Stock
{
    static volatile Price? last;

    /// <summary>Each test asks for a count of its own, so the profile tells which of them ran.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Keep(int count)
    {
        for (int i = 0; i < count; i++) last = new Price();
    }

    public static void KeepAsSet(string variable) => Keep(int.Parse(Environment.GetEnvironmentVariable(variable) ?? "0"));
}
