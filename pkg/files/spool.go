package files

import (
	"io"
	"path/filepath"
	"sync"
)

// parkLimit is the size from which Park leaves an Output its descriptor. Few files can be this large,
// and copying them would take long.
const parkLimit = 32 << 20

// Spool holds the content of many Outputs in one temporary file, for a step that writes more files than it
// can keep open or in memory. The zero value is ready, and safe for concurrent use. The temporary file
// goes when the last of its Outputs is committed or discarded.
type Spool struct {
	mu      sync.Mutex
	file    *tempFile
	end     int64
	outputs int
}

// Park frees the Output's memory and descriptor by moving what it holds into spool. The Output can still
// be written to, and parked again in the same spool.
func (o *Output) Park(spool *Spool) error {
	if o.err == nil && o.direct == nil {
		o.err = o.park(spool)
	}
	return failure("write", o.path.String(), o.err)
}

func (o *Output) park(spool *Spool) error {
	if o.spool == nil && o.size < parkLimit {
		if err := spool.join(filepath.Dir(o.target)); err != nil {
			return err
		}
		o.spool = spool
		if temp := o.temp; temp != nil {
			defer temp.discard()
			o.temp = nil
			if err := o.addSection(io.NewSectionReader(temp, 0, o.size-int64(len(o.pending)))); err != nil {
				return err
			}
		}
	}
	err := o.flush()
	o.pending = nil
	return err
}

type sizedReader interface {
	io.Reader
	Size() int64
}

// addSection copies content to the end of the Output's spool.
func (o *Output) addSection(content sizedReader) error {
	s := o.spool
	s.mu.Lock()
	file, start := s.file, s.end
	s.end += content.Size()
	s.mu.Unlock()
	o.sections = append(o.sections, io.NewSectionReader(file, start, content.Size()))
	_, err := io.Copy(io.NewOffsetWriter(file, start), content)
	return err
}

func (s *Spool) join(folder string) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		if s.file, err = newScratch(folder); err != nil {
			return err
		}
	}
	s.outputs++
	return nil
}

func (s *Spool) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.outputs--; s.outputs == 0 {
		s.file.discard()
		s.file, s.end = nil, 0
	}
}
