using ClVec;

using var x = new TOpenCLVector();
x.CopyFromArray(new float[] { 4, 5, 6 });
System.Console.WriteLine($"max(ceil(1000 / 2^x)) = {x.Exp2().DivideBy(1000).Ceil().Max()}");
