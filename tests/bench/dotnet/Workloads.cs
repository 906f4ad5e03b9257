// usage: Workloads shallow|deep|tree, to allocate; or Workloads count TRACE, to count the orders in an EventPipe trace.
using System.Runtime.CompilerServices;
using Microsoft.Diagnostics.Tracing;

sealed class Order
{
    public Order? Left, Right;
    public long A, B;
}

static class Workloads
{
    const int Orders = 2_000_000;
    /// <summary>One order in a hundred lives for a while, so that collections have survivors.</summary>
    static readonly Order?[] kept = new Order?[10_000];
    static volatile Order? last;

    static void Main(string[] arguments)
    {
        switch (arguments[0])
        {
            case "shallow": Descend(1); break;
            case "deep": Descend(31); break;
            case "tree": for (int i = 0; i < Orders / 1023; i++) last = Tree(9); break;
            default: Count(arguments[1]); break;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Descend(int frames)
    {
        if (frames > 1)
        {
            Descend(frames - 1);
            return;
        }
        for (int i = 0; i < Orders; i++)
        {
            last = i % 2 == 0 ? MakeEven() : MakeOdd();
            if (i % 100 == 0) kept[i / 100 % kept.Length] = last;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Order MakeEven() => new() { A = 1 };

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Order MakeOdd() => new() { B = 1 };

    /// <summary>No allocation has the stack of the one before.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    static Order Tree(int depth) =>
        depth == 0 ? new Order() : new Order { Left = Tree(depth - 1), Right = Tree(depth - 1) };

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Count(string trace)
    {
        using var source = new EventPipeEventSource(trace);
        var types = new HashSet<ulong>();
        var counts = new Dictionary<ulong, long>();
        source.Clr.TypeBulkType += bulk =>
        {
            for (int i = 0; i < bulk.Count; i++)
            {
                if (bulk.Values(i).TypeName == nameof(Order)) types.Add(bulk.Values(i).TypeID);
            }
        };
        source.Clr.GCSampledObjectAllocation += each =>
            counts[each.TypeID] = counts.GetValueOrDefault(each.TypeID) + each.ObjectCountForTypeSample;
        source.Process();
        Console.WriteLine(types.Sum(type => counts.GetValueOrDefault(type)));
    }
}
