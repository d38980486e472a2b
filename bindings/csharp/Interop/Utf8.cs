using System.Text;

namespace ClVec;

/// <summary>Text as the library takes and gives it.</summary>
internal static unsafe class Utf8
{
    /// <summary>Null stays null, which the library refuses.</summary>
    public static byte[]? Encode(string? text) => text switch
    {
        null => null,
        _ when text.Contains('\0') => throw new EMtxVecInvalidArgument("The text contains a null character"),
        _ => Encoding.UTF8.GetBytes(text + '\0'),
    };

    public static string Decode(byte* text)
    {
        var length = 0;
        while (text[length] != 0)
            length++;
        return Encoding.UTF8.GetString(text, length);
    }
}
