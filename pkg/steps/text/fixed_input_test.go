package text_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestFixedInput(t *testing.T) {
	const lines = "<line_feed>Y</line_feed>"
	const want = "name | id:Integer \n Zoë | 1 \n Al | 22"
	fixed := func(name, settings, content, wantErr string) steptest.Case {
		c := steptest.Case{Name: name, Type: "FixedInput", Files: map[string]string{"in.txt": content}, WantErr: wantErr}
		c.Settings = settings + "<filename>in.txt</filename><line_width>6</line_width>" +
			readFields("name String <width>4</width><trim_type>both</trim_type>", "id Integer <width>2</width><trim_type>both</trim_type>")
		if wantErr == "" {
			c.Want = want
		}
		return c
	}
	parallel := fixed("parallel", "<copies>2</copies><parallel>Y</parallel><header>Y</header>", "nameidZoë 1Al  22", "")
	parallel.Unordered = true
	steptest.Run(t, parallel,
		fixed("lines, one short", lines+"<header>Y</header>", "name\r\nZoë1\r\n\r\nAl  22", ""),
		fixed("lined up by characters", lines, "Zoë  1\nAl  22\n", ""),
		fixed("no line ends, lazily", "<lazy_conversion>Y</lazy_conversion>", "Zoë 1Al  22\n", ""),
		fixed("one byte a character", "<encoding>ISO-8859-1</encoding>", "Zo\xeb  1Al  22", ""),
		fixed("unused end of line", lines+"<line_width>8</line_width>", "Zoë 1xx\nAl  22yy\n", ""),
		fixed("line too long", lines, "Al  22\nAl  2233\n", `in.txt line 2: "33" is left over`),
		fixed("bad value", "", "Al  22Al  xx", `in.txt line 2, field "id"`),
		fixed("cut inside a character", lines, "Alië1\n", "is not UTF-8"),
		fixed("no width", readFields("a String"), "", `field "a" needs a width`),
	)
}
