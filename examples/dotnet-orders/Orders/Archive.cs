namespace Orders;

/// <summary>Keeps the orders of the last few days, which can still be returned.</summary>
public sealed class Archive(int daysKept)
{
    readonly Queue<List<Order>> days = new();

    public int Count => days.Sum(day => day.Count);

    public void AddDay(IEnumerable<Order> orders)
    {
        days.Enqueue([.. orders]);
        if (days.Count > daysKept)
        {
            days.Dequeue();
        }
    }
}
