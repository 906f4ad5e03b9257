using System.Reflection.Emit;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

public static class Stacks
{
    static int calls;
    static volatile int zero = 0;

    [MethodImpl(MethodImplOptions.NoOptimization)]
    public static void Lines()
    {
        Last = new Order(); // first line
        Last = new Point(); // second line
        Drop(1); // third line
    }

    public static void Async() => Load().Wait();

    [MethodImpl(Apart)]
    static async Task Load()
    {
        Last = new Order();
        await Task.Yield();
        Last = new Point();
    }

    public static void Deep() => Recurse(3000);

    /// <summary>Stacks that a walk which remembers might confuse.</summary>
    public static void Shapes()
    {
        for (int round = 0; round < 20; round++)
        {
            Left();
            Right();
            Recurse(round % 7);
            Tree(5, round);
            for (int size = 0; size < 400; size += 16) Stretch(size, 400 - size);
            LargeFrame();
            Generic<string>(2);
            Generic<Point>(2);
            ThroughNativeCode();
            Last = Enumerable.Range(0, 3).Select(_ => new Order()).Where(order => order.A == 0).ToList();
            typeof(Stacks).GetMethod(nameof(Leaf))!.Invoke(null, null);
        }
    }

    public static void Exceptions()
    {
        for (int round = 0; round < 8; round++) Handlers(round);
    }

    /// <summary>It needs no frame pointer.</summary>
    [MethodImpl(Apart)]
    public static object Leaf() => new Order();

    [MethodImpl(Apart)]
    static void Left() => Last = Leaf();

    [MethodImpl(Apart)]
    static void Right() => Last = Leaf();

    [MethodImpl(Apart)]
    static void Recurse(int depth)
    {
        if (depth == 0) Left(); else Recurse(depth - 1);
        calls++;
    }

    [MethodImpl(Apart)]
    static void Tree(int depth, int path)
    {
        Last = Leaf();
        if (depth == 0) return;
        if ((path & 1) != 0) Tree(depth - 1, path / 2);
        Tree(depth - 1, path / 2);
    }

    /// <summary>The leaf is at the same address each time, and the frames between are not.</summary>
    [MethodImpl(Apart)]
    static void Stretch(int size, int rest)
    {
        Span<byte> room = stackalloc byte[size];
        if (rest > 0) Stretch(rest, 0); else if (size % 32 == 0) Left(); else Right();
        calls += room.Length;
    }

    unsafe struct Page
    {
        public fixed byte Bytes[20_000];
    }

    [MethodImpl(Apart)]
    static void LargeFrame()
    {
        Page page = default;
        Fill(ref page);
    }

    [MethodImpl(Apart)]
    static void Fill(ref Page page) => Last = Leaf();

    [MethodImpl(Apart | MethodImplOptions.NoOptimization)]
    static void Handlers(int round)
    {
        try
        {
            try { Fail(round % 4); }
            finally { Left(); } // finally
        }
        catch (Exception) when (Leaf() != null) // filter
        {
            Right(); // catch
            try { Fail(0); } catch (Exception) { Last = new Order(); } // inner catch
        }
    }

    [MethodImpl(Apart)]
    static void Fail(int way)
    {
        if (way == 1) calls /= zero;
        if (way == 2) calls += (Last as string)!.Length;
        if (way == 3) Fail(0);
        throw new InvalidOperationException();
    }

    [MethodImpl(Apart)]
    static void Generic<T>(int depth)
    {
        Last = new List<T>(1) { default! };
        if (depth > 0) Generic<T[]>(depth - 1); else Left();
    }

    [DllImport("libc")]
    static extern unsafe void qsort(int* items, nint count, nint size, delegate* unmanaged<int*, int*, int> compare);

    [UnmanagedCallersOnly]
    static unsafe int Compare(int* a, int* b) => Leaf() != null ? *a - *b : 0;

    [MethodImpl(Apart)]
    static unsafe void ThroughNativeCode()
    {
        int* items = stackalloc int[] { 3, 1, 2 };
        qsort(items, 3, sizeof(int), &Compare);
    }

    /// <summary>Later code takes the addresses of earlier code.</summary>
    public static void Unloading()
    {
        for (int round = 0; round < 10; round++)
        {
            Generate($"Generated{round}", round);
            LoadCopy(round % 2 == 0 ? nameof(Even) : nameof(Odd));
            Last = null;
            for (int i = 0; i < 4; i++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
    }

    [MethodImpl(Apart)]
    static void Generate(string name, int count)
    {
        var method = new DynamicMethod(name, typeof(object), null);
        ILGenerator code = method.GetILGenerator();
        code.Emit(OpCodes.Newobj, typeof(Order).GetConstructor(Type.EmptyTypes)!);
        code.Emit(OpCodes.Ret);
        var make = method.CreateDelegate<Func<object>>();
        for (int i = 0; i <= count; i++) Last = make();
    }

    [MethodImpl(Apart)]
    static void LoadCopy(string method)
    {
        var context = new AssemblyLoadContext(null, isCollectible: true);
        var copy = context.LoadFromStream(new MemoryStream(File.ReadAllBytes(typeof(Stacks).Assembly.Location)));
        Last = copy.GetType(nameof(Stacks))!.GetMethod(method)!.Invoke(null, null);
        context.Unload();
    }

    [MethodImpl(Apart)]
    public static object Even() => new Order();

    [MethodImpl(Apart)]
    public static object Odd() => new Point();
}
