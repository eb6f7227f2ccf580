package javaregex_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/javaregex"
)

func BenchmarkMatchGroups(b *testing.B) {
	const request = `203.0.113.9 - frank [10/Oct/2023:13:55:36 -0700] "GET /shop/items/4711?ref=mail HTTP/1.1" 200 2326 ` +
		`"https://example.com/start.html" "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/118.0"`
	for _, c := range []struct{ name, pattern, text string }{
		{"date", `(\d{4})-(\d\d)-(\d\d)`, "2024-02-29"},
		{"mail", `([\w.+-]+)@((?:[\w-]+\.)+)([a-z]{2,})`, "ann.lee+shop@mail.example.com"},
		{"no mail", `([\w.+-]+)@((?:[\w-]+\.)+)([a-z]{2,})`, "ann.lee.at.mail.example.com"},
		{"log", `(\S+) \S+ (\S+) \[([^\]]+)\] "(\w+) (\S+) [^"]*" (\d{3}) (\d+|-) "([^"]*)" "([^"]*)"`, request},
		{"log by dots", `(.*?) .* \[(.*)\] "(.*?)" (\d+) (\d+) "(.*)" "(.*)"`, request},
		{"log in 16 groups", `^(\S+) (\S+) (\S+) \[(\d+)/(\w+)/(\d+):(\d+):(\d+):(\d+) ([-+]\d+)\] "(\w+) (.*?)" (\d+) (\d+) "(.*?)" "(.*?)"$`, request},
	} {
		b.Run(c.name, func(b *testing.B) {
			re, err := javaregex.Compile(c.pattern, 0)
			var groups []int
			for err == nil && b.Loop() {
				groups, err = re.MatchGroups(groups[:0], c.text)
			}
			if err != nil || (len(groups) == 0) != (c.name == "no mail") {
				b.Fatal(groups, err)
			}
		})
	}
}
