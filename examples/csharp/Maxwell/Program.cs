// The Maxwell distribution of speeds, written as a formula. Its peak is at sqrt(2), and its mean is
// 2 sqrt(2 / pi).

using ClVec;
using static ClVec.Units.ClMtxExpr;

const int Points = 1_000_000;
const double Step = 10.0 / Points;

var speed = Ramp(Points, 0, Step);
var density = Math.Sqrt(2 / Math.PI) * Sqr(speed) * Exp(-0.5 * Sqr(speed));

// Nothing has run so far. Each result now fuses the formula into its reduction.
density.Max(out double _, out int peak);
Console.WriteLine($"most likely speed {peak * Step:F2}");            // prints: most likely speed 1.41
Console.WriteLine($"mean speed {Sum(speed * density) * Step:F3}");   // prints: mean speed 1.596
Console.WriteLine($"{clSettings.Counter("launches")} launches on {speed.Device}");
