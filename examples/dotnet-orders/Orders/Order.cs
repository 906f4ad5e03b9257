namespace Orders;

public sealed record Order(int Number, string Customer, Product Product, int Quantity);
