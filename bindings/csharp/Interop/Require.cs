using System.Runtime.CompilerServices;

namespace ClVec;

/// <summary>The checks that the library cannot make, since they concern .NET's own types.</summary>
internal static class Require
{
    public static T NotNull<T>([NotNull] T? value, [CallerArgumentExpression(nameof(value))] string name = "")
        where T : class => value ?? throw new ArgumentNullException(name);

    public static int Int32(long value) =>
        value <= int.MaxValue ? (int)value : throw new EMtxVecRangeError($"{value} does not fit an Int32");
}
