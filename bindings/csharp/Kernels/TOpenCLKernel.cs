using System.Collections.Concurrent;

namespace ClVec;

/// <summary>Where a kernel of your own keeps its scratch data.</summary>
public enum TLocalMemType
{
    /// <summary>In global memory.</summary>
    lmtGlobal = 0,
    /// <summary>In the work-group's local memory.</summary>
    lmtLocal = 1,
}

/// <summary>An object's memory on the device, for SetArgBuffer. It keeps the object from being
/// collected, and is valid until that is resized or disposed of.</summary>
public sealed class TOpenCLBuffer
{
    internal TOpenCLBuffer(TOpenCLBase owner) => (Owner, Handle) = (owner, Handle.Borrow(Native.Clv_GetBuffer(owner.Handle)));

    internal TOpenCLBase Owner { get; }

    internal Handle Handle { get; }
}

/// <summary>A kernel of your own. It runs in order with the recorded work on its buffers.</summary>
public sealed unsafe class TOpenCLKernel
{
    private readonly Handle handle;

    // Otherwise an object could be collected between SetArgBuffer and Enqueue.
    private readonly ConcurrentDictionary<int, TOpenCLBuffer> buffers = new();

    internal TOpenCLKernel(TOpenCLProgram program, ulong kernel)
    {
        Program = program;
        handle = Handle.Borrow(kernel);
        Name = Native.Clv_GetKernelName(handle);
    }

    /// <summary>Its name in the source.</summary>
    public string Name { get; }

    internal TOpenCLProgram Program { get; }

    /// <summary>Sets a global or constant pointer to an object's SData or CData.</summary>
    public void SetArgBuffer(int argIndex, TOpenCLBuffer Value)
    {
        Native.Clv_SetArgBuffer(handle, argIndex, Require.NotNull(Value).Handle);
        buffers[argIndex] = Value;
    }

    /// <summary>Sets a scalar, vector or struct to a copy of Value's bytes.</summary>
    public void SetArgBytes<T>(int argIndex, T Value) where T : unmanaged =>
        Native.Clv_SetArgBytes(handle, argIndex, &Value, sizeof(T));

    /// <summary>Sets a uchar.</summary>
    public void SetArgByte(int argIndex, byte Value) => SetArgBytes(argIndex, Value);

    /// <summary>Sets a short.</summary>
    public void SetArgSmallInt(int argIndex, short Value) => SetArgBytes(argIndex, Value);

    /// <summary>Sets an int.</summary>
    public void SetArgInt32(int argIndex, int Value) => SetArgBytes(argIndex, Value);

    /// <summary>Sets a long.</summary>
    public void SetArgInt64(int argIndex, long Value) => SetArgBytes(argIndex, Value);

    /// <summary>Sets a float.</summary>
    public void SetArgSingle(int argIndex, double Value) => SetArgSample(argIndex, Value, TclFloatPrecision.clFloat);

    /// <summary>Sets a double.</summary>
    public void SetArgDouble(int argIndex, double Value) => SetArgSample(argIndex, Value, TclFloatPrecision.clDouble);

    /// <summary>Sets a float or a double, by Precision.</summary>
    public void SetArgSample(int argIndex, double Value, TclFloatPrecision Precision) =>
        Native.Clv_SetArgReal(handle, argIndex, Value, (int)Precision);

    /// <summary>Reserves all local memory for a local pointer.</summary>
    public void SetArgLocalMem(int argIndex, TOpenCLCommandQueue CmdQueue) =>
        Native.Clv_SetArgLocal(handle, argIndex, Require.NotNull(CmdQueue).LocalMemorySize);

    /// <summary>Reserves SamplesLength * aElemSize bytes per work-group for a local pointer.</summary>
    public void SetArgLocalMem(int argIndex, TOpenCLCommandQueue CmdQueue, int SamplesLength, int aElemSize) =>
        Native.Clv_SetArgLocal(handle, argIndex, (long)SamplesLength * aElemSize);

    /// <summary>Forgets all arguments.</summary>
    public void ResetArgs()
    {
        Native.Clv_ResetArgs(handle);
        buffers.Clear();
    }

    /// <summary>Runs WorkSize items. With CPUAdjust, a CPU device runs one per OPENCL_BLOCKLEN, so a
    /// kernel that does one element per item must pass false.</summary>
    public void Enqueue(TOpenCLCommandQueue cmdQueue, long WorkSize, bool CPUAdjust = true) =>
        Enqueue(cmdQueue, null, [Items(WorkSize, CPUAdjust)], null);

    /// <summary>Enqueue in groups of LocalSize, which must divide the items that run.</summary>
    public void Enqueue(TOpenCLCommandQueue cmdQueue, long WorkSize, long LocalSize, bool CPUAdjust = true) =>
        Enqueue(cmdQueue, null, [Items(WorkSize, CPUAdjust)], [LocalSize]);

    /// <summary>Enqueue in one to three dimensions. Offsets and LocalSizes may be null or empty.</summary>
    public void Enqueue(TOpenCLCommandQueue cmdQueue, long[]? Offsets, long[] WorkSizes, long[]? LocalSizes)
    {
        if (Require.NotNull(cmdQueue).Device != Program.Device)
            throw new EMtxVecInvalidArgument($"Enqueue: {Name} is on {Program.Device}, but the queue on {cmdQueue.Device}");
        var dimensions = Require.NotNull(WorkSizes).Length;
        if (new[] { Offsets, LocalSizes }.Any(array => array is { Length: > 0 } && array.Length != dimensions))
            throw new EMtxVecInvalidArgument($"Enqueue: Offsets and LocalSizes need {dimensions} entries, or none");
        fixed (long* offsets = Offsets, sizes = WorkSizes, localSizes = LocalSizes)
            Native.Clv_EnqueueKernel(handle, dimensions, offsets, sizes, localSizes);
    }

    /// <summary>The name.</summary>
    public override string ToString() => Name;

    private long Items(long workSize, bool cpuAdjust) =>
        cpuAdjust && workSize > 0 && Program.Device.IsCpuType ? (workSize - 1) / ClMtxVec.OPENCL_BLOCKLEN + 1 : workSize;
}
