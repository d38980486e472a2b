using System.Collections.Concurrent;

namespace ClVec;

/// <summary>An OpenCL device, or the built-in one. It lives as long as the program.</summary>
public sealed class TOpenCLDevice
{
    private static readonly ConcurrentDictionary<ulong, TOpenCLDevice> Known = new();

    private TOpenCLDevice(ulong handle)
    {
        Handle = Handle.Borrow(handle);
        Cache = new(this);
        CommandQueue = new(this);
        Programs = new(this);
    }

    /// <summary>Lends and counts objects.</summary>
    public TOpenCLCache Cache { get; }

    /// <summary>The queues, at least one. All share one order.</summary>
    public TOpenCLCommandQueueList CommandQueue { get; }

    /// <summary>Programs of your own, from position 1.</summary>
    public TOpenCLProgramList Programs { get; }

    /// <summary>The kernels of all Programs.</summary>
    public TOpenCLKernelList Kernels { get; } = new();

    /// <summary>While true, objects that are created for this device go to the built-in one.</summary>
    public bool NativeCPU { get; set; }

    /// <summary>The driver's name for the device.</summary>
    public string Name => QueryText("name");

    /// <summary>Its maker.</summary>
    public string Vendor => QueryText("vendor");

    /// <summary>The OpenCL version that it supports.</summary>
    public string Version => QueryText("version");

    /// <summary>The version of its driver.</summary>
    public string DriverVersion => QueryText("driver_version");

    /// <summary>Its OpenCL profile.</summary>
    public string Profile => QueryText("profile");

    /// <summary>Its OpenCL extensions, separated by spaces.</summary>
    public string Extensions => QueryText("extensions");

    /// <summary>Its platform.</summary>
    public TOpenCLPlatform DevicePlatform => ClMtxVec.clPlatform()[PlatformIndex];

    /// <summary>Its platform's position in clPlatform().</summary>
    public int PlatformIndex => (int)QueryNumber("platform_index");

    /// <summary>Its position in its platform.</summary>
    public int DeviceIndex => (int)QueryNumber("device_index");

    /// <summary>OpenCL's cl_device_id; 0 for the built-in device.</summary>
    public nint DeviceID => (nint)QueryNumber("device_id");

    /// <summary>Whether it is a CPU.</summary>
    public bool IsCpuType => QueryNumber("is_cpu") != 0;

    /// <summary>Whether it is a GPU.</summary>
    public bool IsGpuType => QueryNumber("is_gpu") != 0;

    /// <summary>Whether it is the CPU device that needs no driver.</summary>
    public bool IsBuiltIn => QueryNumber("is_built_in") != 0;

    /// <summary>Whether it has double precision.</summary>
    public bool FP64 => QueryNumber("fp64") != 0;

    /// <summary>Its cores or multiprocessors.</summary>
    public int MaxComputeUnits => (int)QueryNumber("compute_units");

    /// <summary>Its clock, in MHz.</summary>
    public int MaxClockFrequency => (int)QueryNumber("clock_mhz");

    /// <summary>The most items in a work-group.</summary>
    public int MaxWorkGroupSize => (int)QueryNumber("max_work_group_size");

    /// <summary>Its memory, in KB.</summary>
    public long GlobalMemSize => QueryNumber("global_memory") / 1024;

    /// <summary>The size of the largest object, in KB.</summary>
    public long MaxMemAllocSize => QueryNumber("max_allocation") / 1024;

    /// <summary>Its memory cache, in KB.</summary>
    public long GlobalMemCacheSize => QueryNumber("global_cache") / 1024;

    /// <summary>GlobalMemCacheSize, as the reference API spells it.</summary>
    public long GLobalMemCacheSize => GlobalMemCacheSize;

    /// <summary>The local memory of a work-group, in bytes.</summary>
    public long LocalMemSize => QueryNumber("local_memory");

    internal Handle Handle { get; }

    /// <summary>Where objects that are created for this device go.</summary>
    internal TOpenCLDevice Worker => NativeCPU ? ClMtxVec.FindDevice("cpu") : this;

    /// <summary>A text of Clv_GetDeviceText.</summary>
    public string QueryText(string Key) => Native.Clv_GetDeviceText(Handle, Key);

    /// <summary>A number of Clv_GetDeviceNumber.</summary>
    public long QueryNumber(string Key) => Native.Clv_GetDeviceNumber(Handle, Key);

    /// <summary>The name.</summary>
    public override string ToString() => Name;

    internal static TOpenCLDevice Of(ulong handle) => Known.GetOrAdd(handle, handle => new(handle));
}
