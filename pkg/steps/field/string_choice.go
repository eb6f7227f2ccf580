package field

import (
	"maps"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/trans"
)

// choice is a setting of String operations. Older editors save its code, and newer ones the label that they show.
type choice string

// choiceLabels has a line for each code, with the labels that stand for it in the editor's languages.
const choiceLabels = `
none|no|n|aucun|nessuno|なし|無し|없음|아니오|否
yes|y|j|o|s|예|是
left|gauche|sinistro|左|왼쪽
right|droite|destro|右|오른쪽
both|les deux|entrambi|両方|양쪽
lower|minuscule|minuscolo|小文字|소문자
upper|majuscule|maiuscolo|大文字|대문자
escapexml|escape xml|echapper xml|xmlエスケープ
unescapexml|unescape xml|supprimer échappement xml|xmlアンエスケープ
escapehtml|escape html|echapper html|htmlエスケープ
unescapehtml|unescape html|supprimer échappement html|htmlアンエスケープ
escapesql|escape sql|echapper sql|sqlエスケープ
cdata|use cdata|utiliser cdata|utilizzare cdata|cdataを使用
digits_only|only|uniquement|solo
remove_digits|remove|enlever|rimuovi|제거
cr|carriage return (cr)|retour chariot (cr)
lf|line feed (lf)|fin de ligne (lf)
crlf|cr+lf|carriage return & line feed|retour chariot et fin de ligne
tab|horizontal tab|tabulation|tab orizzontale
espace|space|spazio|공백`

func (c choice) code() string {
	label := strings.ToLower(strings.Join(strings.Fields(string(c)), " "))
	if label == "" || label == "none" {
		return "none"
	}
	for line := range strings.SplitSeq(choiceLabels[1:], "\n") {
		if labels := strings.Split(line, "|"); slices.Contains(labels, label) {
			return labels[0]
		}
	}
	return label
}

// choose gives what a choice stands for, which for none is the zero value.
func choose[T any](p *trans.Planner, tag string, c choice, options map[string]T) T {
	code := c.code()
	option, ok := options[code]
	if !ok && code != "none" {
		p.Failf("<%s>: %q is not one of none, %s", tag, c, strings.Join(slices.Sorted(maps.Keys(options)), ", "))
	}
	return option
}
