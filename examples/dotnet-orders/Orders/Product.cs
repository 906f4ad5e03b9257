namespace Orders;

/// <summary>A model in one of its sizes.</summary>
public readonly struct Product(int model, int size)
{
    public int Model { get; } = model;
    public int Size { get; } = size;
}
