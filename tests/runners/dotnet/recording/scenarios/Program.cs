// Runs the method that its argument names, such as "Counting.Kinds".

/// <summary>48 bytes.</summary>
public sealed class Order
{
    public Order? Next;
    public long A, B, C;
}

public struct Point
{
    public long X, Y;
}

public static class Objects
{
    public const MethodImplOptions Apart = MethodImplOptions.NoInlining;

    /// <summary>What is stored here cannot be put on the stack.</summary>
    public static volatile object? Last;
    static Order? kept;

    [MethodImpl(Apart)]
    public static void Drop(int count)
    {
        for (int i = 0; i < count; i++) Last = new Order();
        Last = null;
    }

    [MethodImpl(Apart)]
    public static void Keep(int count)
    {
        for (int i = 0; i < count; i++) kept = new Order { Next = kept };
    }
}

static class Program
{
    static void Main(string[] arguments)
    {
        // The runtime makes room for the statics here.
        Last = null;
        string[] parts = arguments[0].Split('.');
        Type.GetType(parts[0])!.GetMethod(parts[1])!.CreateDelegate<Action>()();
    }
}
