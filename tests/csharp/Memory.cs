using System.Runtime.CompilerServices;
using static ClVec.Units.ClMtxExpr;

/// <summary>Programs that dispose of nothing. With --full, the vectors have 64 MiB.</summary>
[Tests(On.Any)]
static class Memory
{
    const long MiB = 1 << 20;

    public static bool Full { get; set; }

    static long Bytes => Full ? 64 * MiB : 4 * MiB;

    public static void ARecurrenceHoldsMemoryLevel() => Recur(10_000, Full ? Bytes : MiB / 16, finish: false);

    public static void ARecurrenceOfStoredVectorsHoldsMemoryLevel() => Recur(Full ? 1000 : 400, Bytes, finish: true);

    public static void ForgottenVectorsAreCollected() => StaysLevel(Full ? 10_000 : 400, pass =>
    {
        var a = new clVector(Bytes / 4, clFloat).SetVal(pass);
        a.Finish();
    });

    public static void ALackOfMemoryCollectsAndRetries()
    {
        var ones = Enumerable.Repeat(1f, (int)MiB).ToArray();
        clSettings.SetMemoryLimit(20 * MiB);
        try
        {
            for (var pass = 0; pass < 30; pass++)
                Equal(1, ((clVector)ones)[pass]);

            var kept = new List<clVector>();
            var failure = Throws<EMtxVecException>(() => kept.AddRange(Enumerable.Range(0, 6).Select(_ => (clVector)ones)));
            Equal(TclStatus.OutOfMemory, failure.Status);
            Equal(1, kept[0][0]);
        }
        finally
        {
            clSettings.SetMemoryLimit(0);
        }
    }

    public static void CollectionsDuringCallsBreakNothing()
    {
        var ones = Ramp(1_000_000, 1, 0);
        ones.Finish();
        using var stop = new ManualResetEventSlim();
        var collector = Task.Run(() =>
        {
            while (!stop.Wait(1))
                Collect();
        });
        try
        {
            for (var pass = 0; pass < (Full ? 10_000 : 500); pass++)
                Equal(1_000_000, Unreferenced(ones).Sum());
        }
        finally
        {
            stop.Set();
            collector.Wait();
        }
    }

    public static void NothingLeaksEvenFromFailedExpressions() => Equal(0, Count("live_objects", () =>
    {
        Throws<EMtxVecInvalidArgument>(() => _ = Sin(Ramp(2)) + Ramp(3));
        Collect();
    }));

    [MethodImpl(MethodImplOptions.NoInlining)]
    static TOpenCLVector Unreferenced(clVector source) => new clVector().Copy(source);

    static void Recur(int passes, long bytes, bool finish)
    {
        var (b, c) = (Ramp(bytes / 4, 1, 0), Ramp(bytes / 4, 0, 0));
        b.Finish();
        StaysLevel(passes, _ =>
        {
            c = c * b + 1;
            if (finish)
                c.Finish();
        });
        Equal((passes, passes), ((int)c[0], (int)c[c.Length - 1]));
    }

    static void StaysLevel(int passes, Action<int> run)
    {
        var peaks = new long[2];
        for (var pass = 0; pass < passes; pass++)
        {
            run(pass);
            peaks[2 * pass / passes] = Math.Max(peaks[2 * pass / passes], clSettings.Counter("device_bytes"));
        }
        if (Full)
            Console.WriteLine($"{passes} passes: peak {peaks[0] / MiB} MiB in the first half, {peaks[1] / MiB} MiB in the second");
        // The binding's slack, twice the few vectors that are alive, and those being written.
        AtMost(256 * MiB + 10 * Bytes, peaks.Max());
    }
}
