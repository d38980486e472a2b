using static ClVec.Units.ClMtxExpr;

/// <summary>The free functions whose result depends on a matrix's shape, and masks with both states.</summary>
[Tests(On.BuiltIn)]
static class Shapes
{
    /// <summary>What Expressions leaves to this class.</summary>
    public static readonly string[] Functions =
    [
        "SumRows", "SumCols", "MeanRows", "MeanCols", "MaxRows", "MaxCols", "MinRows", "MinCols", "StdDevRows",
        "StdDevCols", "BroadcastRow", "BroadcastCol", "Transp", "CumSum", "Convolve", "FFT", "IFFT", "FFTFromReal",
        "IFFTToReal",
    ];

    public static void RowsAndColumns()
    {
        var m = Matrix(2, 3, 1, 2, 3, 3, 6, 9);
        Holds(SumRows(m), 6, 18);
        Holds(SumCols(m), 4, 8, 12);
        Holds(MeanRows(m), 2, 6);
        Holds(MeanCols(m), 2, 4, 6);
        Holds(MaxRows(m), 3, 9);
        Holds(MaxCols(m), 3, 6, 9);
        Holds(MinRows(m), 1, 3);
        Holds(MinCols(m), 1, 2, 3);
        Holds(StdDevRows(m), 1, 3);
        Holds(StdDevCols(Transp(m)), 1, 3);
        Holds(m - BroadcastRow(MeanCols(m), 2), -1, -2, -3, 1, 2, 3);
        Holds(m / BroadcastCol(MinRows(m), 3), 1, 2, 3, 1, 2, 3);
    }

    public static void Signals()
    {
        var (x, m) = (Ramp(4, 1, 1), Matrix(2, 2, 1, 2, 4, 8));
        Holds(CumSum(x), 1, 3, 6, 10);
        Holds(CumSum(m), 1, 3, 4, 12);
        Holds(Convolve(x, Ramp(2, 1, -2)), 1, 1, 1, 1, -4);
        Holds(Convolve(m, Ramp(2, 1, -2)), 1, 1, -2, 4, 4, -8);
        Holds(Real(FFT(x)), 10, -2, -2, -2);
        Holds(Real(FFT(m)), 3, -1, 12, -4);
        Holds(Imag(IFFT(x)), 0, -0.5, 0, 0.5);
        Holds(Real(IFFT(m)), 1.5, -0.5, 6, -2);
        Holds(Imag(FFTFromReal(x)), 0, 2, 0);
        Holds(IFFTToReal(FFTFromReal(x), 4), 1, 2, 3, 4);
        Holds(IFFTToReal(FFTFromReal(m), 2), 1, 2, 4, 8);
    }

    public static void Masks()
    {
        var x = Ramp(3, -1, 1);
        Holds(Where(ClMtxExpr.Equal(x, 0), 7, x), -1, 7, 1);
        Holds(LessEqual(x, 0) - Less(x, 0) + GreaterEqual(x, 1) - Greater(x, 1), 0, 1, 1);
        Holds(IsNan(Sqrt(x)), 1, 0, 0);
    }

    public static void AValueIsAScalarOperand()
    {
        var x = Ramp(3, 2, 2);
        var (mean, deviation) = (new clValue().Mean(x), new clValue().StdDev(x));
        Holds((x - mean) / deviation, -1, 0, 1);
    }
}
