// Prints each type and member that a user of the C# binding can name, one per line.

using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Instance
    | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
foreach (Type type in typeof(ClVec.TOpenCLVector).Assembly.GetExportedTypes())
{
    Console.WriteLine($"{Name(type)}: {(type.IsValueType ? "value" : "reference")} type");
    for (Type? parent = type.BaseType; parent != null; parent = parent.BaseType)
        Console.WriteLine($"{Name(type)}: is {Name(parent)}");
    foreach (Type contract in type.GetInterfaces().Where(c => c.IsVisible && !type.IsEnum))
        Console.WriteLine($"{Name(type)}: is {Name(contract)}");

    // Properties, events and operators are listed as the methods that they compile to.
    foreach (MethodBase method in type.GetMembers(Declared).OfType<MethodBase>())
    {
        if (!method.IsPublic && !method.IsFamily && !method.IsFamilyOrAssembly) continue;
        string result = method is MethodInfo info ? " -> " + Name(info.ReturnType) : "";
        string parameters = string.Join(", ", method.GetParameters().Select(Parameter));
        Console.WriteLine($"{Name(type)}: {Static(method.IsStatic)}{method.Name}({parameters}){result}");
    }
    foreach (FieldInfo field in type.GetFields(Declared).Where(f => f.IsPublic || f.IsFamily))
    {
        string value = field.IsLiteral ? $" = {field.GetRawConstantValue()}" : "";
        Console.WriteLine($"{Name(type)}: {Static(field.IsStatic)}{Name(field.FieldType)} {field.Name}{value}");
    }
}

static string Static(bool isStatic) => isStatic ? "static " : "";

static string Name(Type type) => type.ToString().Replace("System.", "");

static string Parameter(ParameterInfo parameter) =>
    (parameter.IsOut ? "out " : "") + $"{Name(parameter.ParameterType)} {parameter.Name}"
    + (parameter.HasDefaultValue ? $" = {parameter.DefaultValue ?? "null"}" : "");
