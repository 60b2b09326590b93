// This runs the tests, the docs' example or the benchmark, since no test framework installs everywhere that Mono does.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

internal static class Program
{
    private static int Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        if (arguments.Contains("duel"))
        {
            Duel.Run();
            return 0;
        }
        var tests = typeof(WorldTests).GetMethods()
            .Where(method => method.DeclaringType == typeof(WorldTests)).ToList();
        var failed = 0;
        foreach (var test in tests)
        {
            try
            {
                test.Invoke(new WorldTests(), null);
            }
            catch (Exception failure)
            {
                Console.WriteLine($"{test.Name}: {failure.InnerException}");
                failed++;
            }
        }
        Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
        return failed == 0 && tests.Count > 0 ? 0 : 1;
    }
}

internal static class Assert
{
    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected,
            actual)) throw new Exception($"expected {expected}, not {actual}");
    }

    public static T Throws<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new Exception($"expected a {typeof(T).Name}");
    }
}
