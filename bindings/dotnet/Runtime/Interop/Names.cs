// This file reads the numbers that stand for the names in a catalog.

namespace Ledger.Interop
{
    internal static unsafe class Names
    {
        private const int IndexBits = 28;

        public static int Index(ulong name) => (int)(name % (1 << IndexBits));

        // Gives the name if it is of this kind, and otherwise none.
        public static ulong If(LedgerKind kind, ulong name) => (uint)name >> IndexBits == (uint)kind ? name : 0;

        public static string Text(ulong name)
        {
            byte* text = null;
            if (name != 0) Native.ledger_name_text(name, &text);
            return Utf8.Intern(text);
        }
    }
}
