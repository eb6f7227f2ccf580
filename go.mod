module github.com/gooseneck/gooseneck

go 1.26.0
