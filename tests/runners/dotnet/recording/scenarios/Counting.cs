using System.Diagnostics;
using System.Runtime;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;

static class Counting
{
    [MethodImpl(Apart)]
    public static void Kinds()
    {
        Last = new Order();
        Last = new Point();
        Last = new Point[10_000];
        Last = new Order[3];
        Last = new int[2, 3];
        Last = new byte[2][,];
        Last = new Dictionary<string, List<Point?>>();
        Last = new string('x', 5);
        Last = GC.AllocateArray<long>(10, pinned: true);
    }

    public static void Measured() => Console.Write(Measure());

    /// <summary>How many bytes the runtime says that this took, with what it needs to compile `Work`.</summary>
    [MethodImpl(Apart)]
    static long Measure()
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        Work();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    [MethodImpl(Apart)]
    static void Work()
    {
        Kinds();
        var text = new StringBuilder("a literal");
        for (int i = 0; i < 3000; i++) text.Append(i).Append(',');
        var groups = text.ToString().Split(',').GroupBy(word => $"{word.Length}").ToDictionary(g => g.Key);
        Last = JsonSerializer.Deserialize<Dictionary<string, string[]>>(JsonSerializer.Serialize(groups));
        Boxes();
        for (int size = 0; size < 200; size++) Last = new byte[size];
        try { Last = int.Parse("not a number"); } catch (FormatException) { }
    }

    /// <summary>The ways that .NET 10 does not report by itself.</summary>
    [MethodImpl(MethodImplOptions.NoOptimization)]
    static void Boxes()
    {
        Last = new Point();
        Last = (Point?)new Point();
        Last = new Point[1].GetValue(0);
        Last = (Action)Kinds + Kinds;
    }

    public static void Threads()
    {
        var threads = Enumerable.Range(0, 4).Select(_ => new Thread(Busy)).ToList();
        threads.ForEach(thread => thread.Start());
        // Each collection has to stop the threads in the middle of their work.
        while (threads.Any(thread => thread.IsAlive))
        {
            GC.Collect(0);
            Thread.Sleep(1);
        }
    }

    [MethodImpl(Apart)]
    static void Busy()
    {
        for (int i = 0; i < 100_000; i++) Drop(2);
        Last = null;
    }

    public static void Many()
    {
        Drop(1_000_000);
        Keep(200_000);
    }

    public static void Generations()
    {
        var random = new Random(1);
        var slots = new object?[2000];
        for (int round = 0; round < 30; round++)
        {
            Keep(100);
            Drop(5000);
            for (int i = 0; i < 500; i++) slots[random.Next(slots.Length)] = new Point();
            slots[0] = new Point[10_000];
            slots[1] = GC.AllocateArray<Point>(10, pinned: true);
            var pin = GCHandle.Alloc(new byte[8], GCHandleType.Pinned);
            if (round % 10 == 9) GCSettings.LargeObjectHeapCompactionMode = GCLargeObjectHeapCompactionMode.CompactOnce;
            GC.Collect(round % 5 / 2, GCCollectionMode.Forced, blocking: true, compacting: round % 3 == 0);
            pin.Free();
        }
        Last = slots;
        Console.Write($"{GCSettings.IsServerGC} {slots.Count(slot => slot is Point)} {GC.CollectionCount(0)}");
    }

    /// <summary>Goes on to each step when a file of that name appears.</summary>
    public static void Steps()
    {
        Drop(100);
        Await("started");
        Keep(10);
        Drop(20);
        Await("collected");
    }

    static void Await(string step)
    {
        Console.WriteLine($"awaiting {step}");
        while (!File.Exists(step)) Thread.Sleep(5);
    }

    public static void Parent()
    {
        Drop(5);
        string[] arguments = [typeof(Order).Assembly.Location, "Endings.Exit"];
        Process.Start(Environment.ProcessPath!, arguments).WaitForExit();
    }
}

static class Endings
{
    static void Work()
    {
        Keep(30);
        Drop(70);
    }

    public static void Exit()
    {
        Work();
        Environment.Exit(3);
    }

    public static void Throw()
    {
        Work();
        throw new InvalidOperationException("nobody catches this");
    }

    public static void ThrowOnThread() => new Thread(Throw).Start();

    public static void Kill()
    {
        Work();
        Process.GetCurrentProcess().Kill();
    }

    /// <summary>Overwrites words of the agent's memory, and ends before the agent can mind.</summary>
    public static unsafe void Scribble()
    {
        Counting.Kinds();
        GC.Collect();
        string[] range = File.ReadLines("/proc/self/maps").First(line => line.Contains("memfd:heaplight"))
            .Split('-', ' ');
        long start = Convert.ToInt64(range[0], 16), size = Convert.ToInt64(range[1], 16) - start;
        var random = new Random(int.Parse(Environment.GetEnvironmentVariable("SEED")!));
        var isUsed = new byte[size / Environment.SystemPageSize];
        int self = Environment.ProcessId;
        kill(self, 0);
        fixed (byte* first = isUsed) mincore(start, size, first);
        for (long page = 0; page < isUsed.Length; page++)
        {
            if (isUsed[page] == 0) continue;
            int* words = (int*)(start + page * Environment.SystemPageSize);
            for (int i = 0; i < 30; i++) words[random.Next(1024)] = random.Next() >> random.Next(31);
        }
        kill(self, 9);
    }

    [DllImport("libc")]
    static extern unsafe int mincore(long start, long size, byte* isUsed);

    [DllImport("libc")]
    static extern int kill(int process, int signal);

    public static void Hang()
    {
        Work();
        Thread.Sleep(Timeout.Infinite);
    }
}
