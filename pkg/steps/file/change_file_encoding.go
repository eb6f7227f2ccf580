package file

import (
	"context"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/emit"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ChangeFileEncoding writes the text file that each row names again in another character set.
type ChangeFileEncoding struct {
	SourceField string `kettle:"filenamefield"`            // field with the file to read
	TargetField string `kettle:"targetfilenamefield"`      // field with the file to write, which may be the same
	From        string `kettle:"sourceencoding,vars"`      // character set to read; empty means UTF-8
	To          string `kettle:"targetencoding,vars"`      // character set to write
	MakeFolders bool   `kettle:"createparentfolder"`       // make the target's folder if it is missing
	AddSource   bool   `kettle:"addsourceresultfilenames"` // add the file read to the result
	AddTarget   bool   `kettle:"addtargetresultfilenames"` // add the file written to the result
}

func init() { trans.Register[ChangeFileEncoding]("ChangeFileEncoding", "Change file encoding") }

// Plan implements [trans.Step].
func (s *ChangeFileEncoding) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("ChangeFileEncoding001")
	p.Writes()
	if s.TargetField == "" {
		p.Failf("the field with the target's name is not named")
	}
	if s.To == "" {
		p.Failf("the encoding to write is not named")
	}
	from, err := charset.LookupOrDefault(s.From)
	p.Fail(err)
	to, err := charset.LookupOrDefault(s.To)
	p.Fail(err)
	e := emit.New(p, nil, true, s.SourceField, s.TargetField)
	return e.Operator(func(ctx context.Context, texts []string) error {
		source, target, err := sourceAndTarget(p, texts, s.MakeFolders)
		if err != nil {
			return err
		}
		if err := recode(ctx, source, target, from, to); err != nil {
			return fmt.Errorf("cannot change the encoding of %s: %w", source, err)
		}
		if s.AddSource {
			p.AddResultFile(source, run.GeneralFile, "")
		}
		if s.AddTarget {
			p.AddResultFile(target, run.GeneralFile, "")
		}
		return e.Add()
	}), nil
}

func recode(ctx context.Context, source, target files.Path, from, to charset.Charset) error {
	in, err := source.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	return target.Write(files.WriteOptions{Header: to.Mark()}, func(out io.Writer) error {
		defer in.Close() // the target may be this file, which Windows does not replace while it is open
		encoded := to.Writer(out)
		if _, err := files.Copy(ctx, encoded, transform.NewReader(from.Reader(in), encoding.UTF8Validator), nil); err != nil {
			return err
		}
		return encoded.Close()
	})
}
