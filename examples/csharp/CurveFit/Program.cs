// Fits y = a exp(-b t) to noisy samples by least squares, with Gauss and Newton's method. The
// parameters stay on the device, so no iteration waits for it.

using ClVec;
using static ClVec.Units.ClMtxExpr;
using static ClVec.Units.ClMtxVec;

const int Samples = 1_000_000;

var t = Ramp(Samples, 0, 4.0 / Samples);
var noise = Ramp(Samples);
noise.RandGauss(0, 0.1);
var y = 2.5 * Exp(-1.3 * t) + noise;

clValue a = (clValue)2.0, b = (clValue)1.0, scatter = new();
long transfers = clSettings.Counter("transfers");
for (int iteration = 0; iteration < 8; iteration++)
{
    // The model's derivatives by a and by b, and the normal equations for a step along them.
    var byA = Exp(-t * b);
    var byB = -t * a * byA;
    var residual = y - a * byA;
    clValue aa = Dot(byA, byA), ab = Dot(byA, byB), bb = Dot(byB, byB);
    clValue ra = Dot(residual, byA), rb = Dot(residual, byB);

    var determinant = aa * bb - ab * ab;
    a += (bb * ra - ab * rb) / determinant;
    b += (aa * rb - ab * ra) / determinant;
}
scatter.RMS(y - a * Exp(-t * b));

var fit = ReadValues(a, b, scatter);
Console.WriteLine($"a = {fit[0].Re:F2}, b = {fit[1].Re:F2}");        // prints: a = 2.50, b = 1.30
Console.WriteLine($"scatter {fit[2].Re:F3}");                        // prints: scatter 0.100
Console.WriteLine($"{clSettings.Counter("transfers") - transfers} transfer");   // prints: 1 transfer

static clValue Dot(clVector left, clVector right) => new clValue().DotProd(left, right);
