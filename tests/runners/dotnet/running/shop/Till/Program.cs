Shop.Stock.KeepAsSet("COUNT");
Console.WriteLine($"[{string.Join("|", args)}] in {Path.GetFileName(Environment.CurrentDirectory)}");
return args.Contains("fail") ? 3 : 0;
