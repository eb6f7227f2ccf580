package spill_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

func numbered(n int64) row.Batch {
	return row.Batch{Columns: []*row.Vector{row.Repeat(row.Integer, row.Int(n), 100)}, Len: 100}
}

func TestListKeepsOrderWithinItsBudgetAndLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	budget := spill.NewBudget(5000, folder)
	list := budget.NewList()
	for n := range int64(50) {
		if err := list.Append(numbered(n)); err != nil {
			t.Fatal(err)
		}
	}
	if names, _ := os.ReadDir(folder); budget.Used() == 0 || budget.Used() > 5000 || len(names) > 0 || list.Rows() != 5000 {
		t.Errorf("%d rows use %d bytes, and the folder holds %v", list.Rows(), budget.Used(), names)
	}
	next := int64(0)
	err := list.Drain(func(b row.Batch) error {
		if got := b.Columns[0].Ints()[99]; got != next {
			t.Errorf("batch %d came in place of %d", got, next)
		}
		next++
		return nil
	})
	if err != nil || next != 50 || budget.Used() != 0 {
		t.Errorf("%d batches, %d bytes left, %v", next, budget.Used(), err)
	}
}

func TestAFolderThatCannotBeWrittenIsNamed(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "missing")
	if err := spill.NewBudget(1, folder).NewList().Append(numbered(1)); err == nil || !strings.Contains(err.Error(), "cannot be kept in "+folder) {
		t.Errorf("got %v", err)
	}
}
