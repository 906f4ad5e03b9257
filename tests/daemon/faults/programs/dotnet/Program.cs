using System;
using System.Diagnostics;

static class Program
{
    static byte[] kept;

    static void Main(string[] arguments)
    {
        kept = new byte[1 << 20];
        if (arguments.Length == 0)
        {
            return;
        }
        Process.Start("sh", new[] { "-c", arguments[0] }).WaitForExit();
        while (true)
        {
            Console.WriteLine("flood");
        }
    }
}
