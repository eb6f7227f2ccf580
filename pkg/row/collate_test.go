package row_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Each list is in the order of Java 17's Collator for en_US; texts with = between them are equal.
func TestCollatesAsJava(t *testing.T) {
	for strength, list := range []string{
		"_a<.a<10<9<ab=a b=a-b=ÁB<ad<ae=æ<af<masse=Maße<z<ø<ł<я<😀",
		"ab=AB<a b<áb<àb<äb<a-b<ac<cote=Cote<coté<côte<côté<é=e\u0301",
		"ab<aB<Ab<a b<áb<Áb<a-b<ss<ß<st<z<Z",
		"e<E<e\u0301<é<É",
	} {
		f := row.NewField("s", row.String)
		f.Collate, f.Strength = true, strength
		compare := new(row.Rules).Comparer(f)
		texts, ranks := row.NewBuilder(row.String, 0), []int{}
		for rank, equal := range strings.Split(list, "<") {
			for text := range strings.SplitSeq(equal, "=") {
				texts.AppendText(text)
				ranks = append(ranks, rank)
			}
		}
		v := texts.Vector()
		for i := range ranks {
			for j := range ranks {
				if got := compare(v, i, v, j); got != cmp.Compare(ranks[i], ranks[j]) {
					t.Errorf("strength %d: %q against %q gives %d", strength, v.Text(i), v.Text(j), got)
				}
			}
		}
	}
}
