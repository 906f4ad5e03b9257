// One of each thing that the compiler gives a name of its own. The tests find a line by its comment.
using System.Collections;

namespace Shop;

public class Cart<T> : IDisposable, IComparable<KeyValuePair<int, string>>
{
    static readonly Func<int> One = () => 1;

    public Cart(int count) => Count = count;

    ~Cart() => One();

    public int Count { get; init; }

    public event Action Changed { add { } remove { } }

    public string this[int row, T key] { get => ""; set { } }

    public void Add(T item, int count) { }

    public TResult Map<TResult>(Func<T, TResult> map) => map(default!);

    void IDisposable.Dispose() { }

    async Task<int> CompareAsync() => await Task.FromResult(1);

    int IComparable<KeyValuePair<int, string>>.CompareTo(KeyValuePair<int, string> other) => CompareAsync().Result;

    public class Line<TKey>
    {
        public class Note;

        public void Move(Cart<string>.Line<int>.Note to) { }
    }
}

public record struct Money(decimal Amount)
{
    public static Money operator +(Money a, Money b) => a;

    public static Money operator checked +(Money a, Money b) => a;

    public static implicit operator decimal(Money money) => money.Amount;

    public void operator *=(int factor) => Amount *= factor;
}

public static unsafe class Signatures
{
    public static void Shorthands(int? a, (int, string) b, (int, int, int, int, int, int, int, long) c) { }

    public static void Arrays(int[][,] a, List<object[]>[] b, params string[] c) { }

    public static void References(ref int a, in Money b, out nint c) => c = 0;

    public static void Pointers(void** a, delegate*<int, bool> b) { }

    public static void get_Plain() { }
}

public class Work : IEnumerable<KeyValuePair<int, int>>
{
    public async Task<int> LoadAsync(string name)
    {
        await Task.Yield(); // first await
        return name.Length;
    }

    public async Task LoadAsync(int id) => await Task.Delay(id);

    public IEnumerable<T> Repeat<T>(T value)
    {
        yield return value;
    }

    public async IAsyncEnumerable<int> Stream()
    {
        await Task.Yield();
        yield return 1;
    }

    public Delegate[] Lambdas(int captured)
    {
        int Twice() => 2 * captured;
        Func<int, int> first = a => a + Twice();
        Func<string, Task> second = async b => await Task.Delay(captured);
        return [first, second];
    }

    public Delegate Generic<T>(T value) => () => value;

    public Delegate Free() => (long c) => c;

    public int Locals(int seed)
    {
        int Next(int step) => seed += step;
        static async Task Wait<TItem>(TItem item) => await Task.Yield();
        Wait(1).Wait();
        return Next(1);
    }

    public Func<object> Anonymous => () => new { Name = "", Age = 1 };

    public int Loop(int count)
    {
        while (count > 10) // condition
        {
            count /= 2;
        }
#line 7 "Oracle.cs"
        count += new Hidden().GetHashCode();
#line 20000
        count++;
#line default
        return count;
    }

    IEnumerator<KeyValuePair<int, int>> IEnumerable<KeyValuePair<int, int>>.GetEnumerator()
    {
        yield break;
    }

    IEnumerator IEnumerable.GetEnumerator() => Repeat(1).GetEnumerator();
}

file class Hidden;

public class TagAttribute<T> : Attribute;

public class Derived() : Cart<int>.Line<string>
{
    [Obsolete("It has two attributes."), Tag<int>]
    public static void Tagged() { }

    public class Inner : List<int>;
}
