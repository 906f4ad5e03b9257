// Prints what System.Reflection.Metadata reads in an assembly, for the tests to hold Heaplight's reader to.
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

string path = args[1] == "corelib" ? typeof(object).Assembly.Location : args[1];
await using var output = new StreamWriter(Console.OpenStandardOutput());
using var image = new PEReader(File.OpenRead(path));
MetadataReader metadata = image.GetMetadataReader();
output.WriteLine(path);
switch (args[0])
{
    case "points":
        PrintPoints();
        break;
    case "types":
        PrintTypes();
        break;
    case "id":
        output.WriteLine(Convert.ToHexString(metadata.GetGuid(metadata.GetModuleDefinition().Mvid).ToByteArray()));
        break;
}

void PrintPoints()
{
    image.TryOpenAssociatedPortablePdb(path, file => File.Exists(file) ? File.OpenRead(file) : null, out var pdb, out _);
    MetadataReader lines = pdb!.GetMetadataReader();
    foreach (MethodDefinitionHandle method in metadata.MethodDefinitions)
    {
        foreach (SequencePoint point in lines.GetMethodDebugInformation(method).GetSequencePoints())
        {
            string file = lines.GetString(lines.GetDocument(point.Document).Name);
            string place = point.IsHidden ? "hidden" : $"{file}:{point.StartLine}:{point.StartColumn}";
            output.WriteLine($"{MetadataTokens.GetToken(method)} {point.Offset} {place}");
        }
    }
}

void PrintTypes()
{
    foreach (TypeDefinition type in metadata.TypeDefinitions.Select(metadata.GetTypeDefinition))
    {
        output.Write(FullName(type));
        foreach (MethodDefinitionHandle handle in type.GetMethods())
        {
            MethodDefinition method = metadata.GetMethodDefinition(handle);
            int attributes = method.GetCustomAttributes().Count;
            output.Write($"\t{MetadataTokens.GetToken(handle)} {metadata.GetString(method.Name)} {attributes}");
        }
        output.WriteLine();
    }
}

string FullName(TypeDefinition type)
{
    string name = metadata.GetString(type.Name);
    if (type.IsNested) return $"{FullName(metadata.GetTypeDefinition(type.GetDeclaringType()))}+{name}";
    return $"{metadata.GetString(type.Namespace)}.{name}".TrimStart('.');
}
