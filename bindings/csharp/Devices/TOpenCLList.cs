using System.Collections;

namespace ClVec;

/// <summary>A list that any thread may read while another changes it.</summary>
public abstract class TOpenCLList<T> : IReadOnlyList<T>
{
    private readonly object gate = new();
    private volatile T[] items;

    private protected TOpenCLList(IEnumerable<T> items) => this.items = [.. items];

    /// <summary>The number of items.</summary>
    public int Count => items.Length;

    /// <summary>An item, counted from 0.</summary>
    public T this[int Index] => At(items, Index);

    /// <inheritdoc/>
    public IEnumerator<T> GetEnumerator() => items.AsEnumerable().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private protected void Change(Func<T[], IEnumerable<T>> change)
    {
        lock (gate)
            items = [.. change(items)];
    }

    private protected T Append(T item)
    {
        Change(items => [.. items, item]);
        return item;
    }

    private static T At(T[] items, int index) => (uint)index < items.Length
        ? items[index]
        : throw new EMtxVecRangeError($"Index {index} is outside a list of {items.Length}");
}
