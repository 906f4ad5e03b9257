using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading;

sealed class Parcel
{
    public Parcel Next;
}

static class Program
{
    static Parcel kept;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Keep(int count)
    {
        for (var i = 0; i < count; i++)
        {
            kept = new Parcel { Next = kept };
        }
    }

    static void Main()
    {
        Keep(10);
        Console.WriteLine("first step");
        while (!File.Exists("more"))
        {
            Thread.Sleep(5);
        }
        Keep(5);
        var before = kept;
        Keep(7);
        kept = before;
        Console.WriteLine("second step");
        Thread.Sleep(Timeout.Infinite);
    }
}
