namespace ClVec;

/// <summary>Why a call failed: the statuses of clvec.h.</summary>
public enum TclStatus
{
    /// <summary>No failure.</summary>
    Ok = 0,
    /// <summary>A buffer, program or kernel no longer exists.</summary>
    InvalidHandle = 1,
    /// <summary>An index or a length is out of bounds.</summary>
    RangeOverrun = 2,
    /// <summary>Sizes, kinds, precisions or devices do not fit together.</summary>
    InvalidArgument = 3,
    /// <summary>The device has no room, even after a garbage collection.</summary>
    OutOfMemory = 4,
    /// <summary>The device cannot do this, or the native library is missing or unfit.</summary>
    Unsupported = 5,
    /// <summary>A kernel did not compile. The message holds the compiler's log.</summary>
    BuildFailed = 6,
    /// <summary>The device failed, and stays failed. Other devices still work.</summary>
    DeviceLost = 7,
    /// <summary>A fault in clvec.</summary>
    InternalError = 8,
}

/// <summary>Any failure of clvec. A failed call has changed nothing.</summary>
public class EMtxVecException(TclStatus status, string message, Exception? inner = null)
    : Exception(message, inner)
{
    /// <summary>The kind of failure.</summary>
    public TclStatus Status { get; } = status;
}

/// <summary>An index or a length is out of bounds.</summary>
public class EMtxVecRangeError(string message) : EMtxVecException(TclStatus.RangeOverrun, message);

/// <summary>Sizes, kinds, precisions or devices do not fit together.</summary>
public class EMtxVecInvalidArgument(string message)
    : EMtxVecException(TclStatus.InvalidArgument, message);
