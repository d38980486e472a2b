#if !NET
// Search by name alone, so that the imports bind to the library that Open has loaded.
[assembly: DefaultDllImportSearchPaths(DllImportSearchPath.LegacyBehavior)]
#endif

namespace ClVec;

/// <summary>Finds, loads and checks the native library.</summary>
internal static unsafe class Library
{
    public const string Name = "clvec";

    private static readonly Lazy<string> Loaded = new(Load);

    /// <summary>The library's version. Reading it loads the library, or throws.</summary>
    public static string Version => Loaded.Value;

    private static string Load()
    {
        var path = Find();
        string version;
        try
        {
            Open(path);
            version = Utf8.Decode(Native.Clv_Version());
        }
        catch (EntryPointNotFoundException failure)
        {
            throw Unfit($"{path} is not the clvec library.", failure);
        }
        catch (Exception failure) when (failure is DllNotFoundException or BadImageFormatException)
        {
            var bits = $"{8 * IntPtr.Size}-bit";
            throw Unfit(
                File.Exists(path)
                    ? $"Cannot load {path}. This {bits} process needs the {bits} build of clvec for {Platform().Id}."
                    : $"Cannot find {path}. Put the {bits} {Platform().File} beside the program, or set CLVEC_LIBRARY to its path.",
                failure);
        }
        // Exports are only ever added, so any later library will do.
        if (!System.Version.TryParse(version, out var found) || found < new Version(Native.Version))
            throw Unfit($"{path} is clvec {version}, but this binding needs {Native.Version} or later.");
        return version;
    }

    private static EMtxVecException Unfit(string message, Exception? cause = null) =>
        new(TclStatus.Unsupported, message, cause);

    /// <summary>A path, or the bare name, which leaves the search to the runtime.</summary>
    private static string Find()
    {
        if (Environment.GetEnvironmentVariable("CLVEC_LIBRARY") is { Length: > 0 } chosen)
            return Path.GetFullPath(chosen);
        var (id, file) = Platform();
        // A plug-in or a web site does not lie in the program's folder.
        string?[] folders = [AppContext.BaseDirectory, OwnFolder()];
        return folders.OfType<string>()
            .SelectMany(folder => new[] { Path.Combine(folder, "runtimes", id, "native", file), Path.Combine(folder, file) })
            .FirstOrDefault(File.Exists) ?? Name;
    }

    private static (string Id, string File) Platform()
    {
        var processor = RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant();
        if (RuntimeInformation.IsOSPlatform(OSPlatform.Windows))
            return ($"win-{processor}", "clvec.dll");
        return RuntimeInformation.IsOSPlatform(OSPlatform.OSX)
            ? ($"osx-{processor}", "libclvec.dylib")
            : ($"linux-{processor}", "libclvec.so");
    }

#if NET
    private static string? OwnFolder() => Path.GetDirectoryName(typeof(Library).Assembly.Location);

    private static void Open(string path)
    {
        var assembly = typeof(Library).Assembly;
        var library = NativeLibrary.Load(path, assembly, searchPath: null);
        NativeLibrary.SetDllImportResolver(assembly, (_, _, _) => library);
    }
#else
    // Location would be the shadow copy, which has no native library beside it.
    private static string? OwnFolder() =>
        Path.GetDirectoryName(new Uri(typeof(Library).Assembly.EscapedCodeBase).LocalPath);

    /// <summary>Only Windows binds imports to a library that is already loaded. Elsewhere the
    /// runtime's own search applies.</summary>
    private static void Open(string path)
    {
        if (RuntimeInformation.IsOSPlatform(OSPlatform.Windows) && LoadLibraryW(path) == IntPtr.Zero)
            throw new DllNotFoundException(new System.ComponentModel.Win32Exception().Message);
    }

    [DllImport("kernel32", CharSet = CharSet.Unicode, SetLastError = true)]
    private static extern IntPtr LoadLibraryW(string path);
#endif
}
