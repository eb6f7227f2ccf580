package document

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/workbook"
)

// excelLook is the fonts and colours of Excel output.
type excelLook struct {
	HeaderFont       string      `kettle:"custom>header_font_name" inject:"HEADER_FONT_NAME" oneof:"arial,courier,tahoma,times" default:"arial"`                                                       // font of the header
	HeaderSize       int         `kettle:"custom>header_font_size,vars" inject:"HEADER_FONT_SIZE" default:"10"`                                                                                        // its size in points
	HeaderBold       bool        `kettle:"custom>header_font_bold" inject:"HEADER_FONT_BOLD"`                                                                                                          // whether it is bold
	HeaderItalic     bool        `kettle:"custom>header_font_italic" inject:"HEADER_FONT_ITALIC"`                                                                                                      // whether it is italic
	HeaderUnderline  string      `kettle:"custom>header_font_underline" inject:"HEADER_FONT_UNDERLINE" oneof:"no,single,single_accounting,double,double_accounting" default:"no"`                      // its underline
	HeaderRotation   string      `kettle:"custom>header_font_orientation" inject:"HEADER_FONT_ORIENTATION" oneof:"horizontal,minus_45,minus_90,plus_45,plus_90,stacked,vertical" default:"horizontal"` // its direction
	HeaderColour     excelColour `kettle:"custom>header_font_color" inject:"HEADER_FONT_COLOR"`                                                                                                        // its colour
	HeaderBackground excelColour `kettle:"custom>header_background_color" inject:"HEADER_BACKGROUND_COLOR"`                                                                                            // the colour behind it
	HeaderHeight     int         `kettle:"custom>header_row_height,vars" inject:"HEADER_ROW_HEIGHT"`                                                                                                   // its height in twentieths of a point
	HeaderAlignment  string      `kettle:"custom>header_alignment" inject:"HEADER_ALIGNMENT" oneof:"left,right,center,fill,general,justify" default:"left"`                                            // its alignment
	HeaderImage      string      `kettle:"custom>header_image,vars" inject:"HEADER_IMAGE"`                                                                                                             // picture above it, in xlsx only
	RowFont          string      `kettle:"custom>row_font_name" inject:"ROW_FONT_NAME" oneof:"arial,courier,tahoma,times" default:"arial"`                                                             // font of the rows
	RowSize          int         `kettle:"custom>row_font_size,vars" inject:"ROW_FONT_SIZE" default:"10"`                                                                                              // its size in points
	RowColour        excelColour `kettle:"custom>row_font_color" inject:"ROW_FONT_COLOR"`                                                                                                              // its colour
	RowBackground    excelColour `kettle:"custom>row_background_color" inject:"ROW_BACKGROUND_COLOR"`                                                                                                  // the colour behind it
}

// excelColour is a number in Excel's standard palette, or 0 for none.
type excelColour int

// UnmarshalText reads one of Kettle's names for a colour, or its position among them, which injection gives.
func (c *excelColour) UnmarshalText(text []byte) error {
	const palette = `none=0 black=8 white=9 red=10 bright_green=11 blue=12 yellow=13 pink=14 turquoise=15 dark_red=16
		green=17 dark_blue=18 dark_yellow=19 violet=20 teal=21 grey_25pct=22 grey_50pct=23 periwinklepct=24 plum=61
		ivory=26 light_turquoise=41 dark_purple=28 coral=29 ocean_blue=30 ice_blue=31 turqoise=15 sky_blue=40
		light_green=42 very_light_yellow=43 pale_blue=44 rose=45 lavender=46 tan=47 light_blue=48 aqua=49 lime=50 gold=51
		light_orange=52 orange=53 blue_grey=54 grey_40pct=55 dark_teal=56 sea_green=57 dark_green=58 olive_green=59
		brown=60 grey_80pct=63`
	for n, pair := range strings.Fields(palette) {
		if name, number, _ := strings.Cut(pair, "="); strings.EqualFold(name, cmp.Or(string(text), "none")) || string(text) == strconv.Itoa(n) {
			index, err := strconv.Atoi(number)
			*c = excelColour(index)
			return err
		}
	}
	return fmt.Errorf("%q is not one of Kettle's colours, such as black or light_blue", text)
}

func excelFont(name string, size int, colour excelColour) *workbook.Font {
	family := map[string]string{"courier": "Courier New", "tahoma": "Tahoma", "times": "Times New Roman"}[name]
	return &workbook.Font{Name: cmp.Or(family, "Arial"), Size: size, Colour: int(colour)}
}

func (l *excelLook) headerStyle() workbook.Style {
	style := workbook.Style{
		Font: excelFont(l.HeaderFont, l.HeaderSize, l.HeaderColour), Background: int(l.HeaderBackground),
		Rotation: map[string]int{"plus_45": 45, "plus_90": 90, "minus_45": 135, "minus_90": 180, "stacked": 255, "vertical": 255}[l.HeaderRotation],
	}
	style.Font.Bold, style.Font.Italic = l.HeaderBold, l.HeaderItalic
	if l.HeaderUnderline != "no" {
		style.Font.Underline = strings.Replace(l.HeaderUnderline, "_a", "A", 1)
	}
	if l.HeaderAlignment != "general" {
		style.Alignment = l.HeaderAlignment
	}
	return style
}

func (l *excelLook) rowStyle() workbook.Style {
	return workbook.Style{Font: excelFont(l.RowFont, l.RowSize, l.RowColour), Background: int(l.RowBackground)}
}
