package spill

import "github.com/gooseneck/gooseneck/pkg/row"

// List holds batches in order: in memory while the budget allows, and on disk after that. It serves as a queue, with
// Pop, or as a list to read many times, with At. It is for one goroutine at a time.
type List struct {
	account *Account
	file    *File
	items   []listItem
	rows    int64
}

type listItem struct {
	batch row.Batch
	size  int // 0 for a batch on disk
	block Block
}

// NewList makes an empty list. Close it when done.
func (b *Budget) NewList() *List { return &List{account: b.Account()} }

// Append adds a batch at the end.
func (l *List) Append(b row.Batch) (err error) {
	const overhead = 64
	b = b.Compact()
	item := listItem{batch: b, size: overhead + b.Size()}
	if !l.account.Grow(item.size) {
		if l.file == nil {
			if l.file, err = l.account.budget.NewFile(); err != nil {
				return err
			}
		}
		item = listItem{}
		if item.block, err = l.file.Write(b); err != nil {
			return err
		}
	}
	l.items = append(l.items, item)
	l.rows += int64(b.Len)
	return nil
}

// Len gives the number of batches.
func (l *List) Len() int { return len(l.items) }

// Rows gives the number of rows.
func (l *List) Rows() int64 { return l.rows }

// At gives batch n. While the list does not change, any number of goroutines may call it.
func (l *List) At(n int) (row.Batch, error) {
	if item := l.items[n]; item.size == 0 {
		return l.file.Read(item.block)
	}
	return l.items[n].batch, nil
}

// Pop removes the first batch and gives it.
func (l *List) Pop() (row.Batch, error) {
	b, err := l.At(0)
	l.account.Add(-l.items[0].size)
	l.items[0] = listItem{}
	l.items = l.items[1:]
	l.rows -= int64(b.Len)
	if len(l.items) == 0 {
		l.Close()
	}
	return b, err
}

// Drain pops every batch and hands it to use.
func (l *List) Drain(use func(row.Batch) error) error {
	for l.Len() > 0 {
		b, err := l.Pop()
		if err == nil {
			err = use(b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close empties the list and frees its memory and disk space. It may be used again.
func (l *List) Close() {
	l.account.Release()
	l.file.Close()
	l.file, l.items, l.rows = nil, nil, 0
}
