namespace ClVec.Units;

/// <summary>Constants, and complex numbers.</summary>
public static class ClMath
{
    /// <summary>As a length: up to the end of the data.</summary>
    public const int MtxVecEOA = -1;

    /// <summary>π.</summary>
    public const double PI = Math.PI;

    /// <summary>2π.</summary>
    public const double TWOPI = 2 * Math.PI;

    /// <summary>Not a number.</summary>
    public const double NAN = double.NaN;

    /// <summary>Positive infinity.</summary>
    public const double INF = double.PositiveInfinity;

    /// <summary>Re + Im * i.</summary>
    public static TCplx Cplx(double Re, double Im = 0) => new(Re, Im);
}
