package javalib

import (
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// constMembers are those of Kettle's Const and Utils.
func constMembers() []Member {
	number := func(kind Kind) func(Args) Value {
		return func(a Args) Value {
			result := a.Values[1]
			_ = Try(func() { result = parseNumber(a.Text(0), kind, 10) }) // a text that is no number gives the default
			return result
		}
	}
	trimmed := func(how row.Trim) func(Args) Value {
		return mapText(func(s string, _ Args) string { return how.Apply(s) })
	}
	return []Member{
		{"static String CR", Constant(Text("\n"))}, {"static String FILE_SEPARATOR", Constant(Text(string(filepath.Separator)))},
		{"static byte[] createByteArray(int)", func(a Args) Value { return Ref(NewArray(a.Library().Byte, a.Int(0))) }},
		{"static boolean isEmpty(CharSequence)", isEmptyText},
		{"static boolean isEmpty(Object[]|List)", func(a Args) Value { return Bool(a.Values[0].IsNull() || len(Elements(a.Values[0])) == 0) }},
		{"static String NVL(String, String)", func(a Args) Value { return a.Values[isEmptyText(a).bits] }},
		{"static String nullToEmpty(String)", func(a Args) Value { return Text(a.TextOr(0, "")) }},
		{"static int toInt(String, int)", number(KindInt)}, {"static long toLong(String, long)", number(KindLong)},
		{"static double toDouble(String, double)", number(KindDouble)},
		{"static String trim(String)", trimmed(row.TrimBoth)}, {"static String ltrim(String)", trimmed(row.TrimLeft)},
		{"static String rtrim(String)", trimmed(row.TrimRight)},
		{"static String replace(String, String, String)", replacePlain},
		{"static String initCap(String)", mapWith(textfn.InitCap)},
		{"static String getDigitsOnly(String)", mapWith(textfn.DigitsOnly)}, {"static String removeDigits(String)", mapWith(textfn.RemoveDigits)},
		{"static String removeCR(String)", mapWith(textfn.RemoveCR)}, {"static String removeLF(String)", mapWith(textfn.RemoveLF)},
		{"static String removeCRLF(String)", mapWith(textfn.RemoveCRLF)}, {"static String removeTAB(String)", mapWith(textfn.RemoveTab)},
		{"static String getEnvironmentVariable(String, String)", property},
		{"static int getPercentageFreeMemory()", func(Args) Value {
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			return Int(int64(100 - 100*memory.HeapAlloc/max(memory.Sys, uint64(debug.SetMemoryLimit(-1)))))
		}},
		{"static String getKettleDirectory()", func(a Args) Value { return Text(a.Run.Env.Global.KettleDir()) }},
	}
}
