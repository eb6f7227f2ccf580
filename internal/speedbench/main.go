//go:build unix

// Speedbench times the commonest steps on awkward data beside DuckDB, checks that both write the same, and prints a
// Markdown table. Run it with "task bench-steps".
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// bench is the settings of one table.
type bench struct {
	rows, runs  int
	via         []string
	bin, folder string
	keep, byCPU bool
}

func main() {
	var b bench
	flag.IntVar(&b.rows, "rows", 1_000_000, "rows of an ordinary input; one of wide or long rows has a part of that")
	flag.IntVar(&b.runs, "runs", 1, "runs of each program, of which the median counts")
	via := flag.String("via", "pan", "the interfaces to time, with commas between: pan, kitchen, carte, library")
	flag.StringVar(&b.bin, "bin", "bin", "the folder of those programs")
	flag.StringVar(&b.folder, "keep", "", "a folder in which to leave the inputs and the transformations, for profiling")
	flag.BoolVar(&b.byCPU, "cpu", false, "compare processor time, as on a busy machine")
	flag.Parse()
	b.via, b.keep = strings.Split(*via, ","), b.folder != ""
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.print(ctx, os.Stdout, flag.Args())
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "speedbench:", err)
		os.Exit(1)
	}
}

// print measures the named workloads, or all.
func (b *bench) print(ctx context.Context, out io.Writer, names []string) error {
	chosen, err := b.choose(names)
	if err != nil {
		return err
	}
	if !b.keep {
		if b.folder, err = os.MkdirTemp("", "speedbench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.folder)
	}
	if b.bin, err = filepath.Abs(b.bin); err != nil {
		return err
	}
	if b.folder, err = filepath.Abs(filepath.Join(b.folder, fmt.Sprint(b.rows))); err != nil {
		return err
	}
	fmt.Fprint(out, "| Workload | Rows | DuckDB seconds | DuckDB MiB |")
	for _, name := range b.via {
		fmt.Fprintf(out, " %s | MiB |", name)
	}
	fmt.Fprintf(out, "\n%s|\n", strings.Repeat("| --- ", 4+2*len(b.via)))
	logs := make([]float64, len(b.via))
	for n, w := range chosen {
		used, err := b.measure(ctx, w)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		fmt.Fprintf(out, "| %s: %s | %d | %.2f | %d |", w.name, w.about, w.input.rows(b.rows), b.seconds(used[0]), used[0].peakMiB)
		for k, ours := range used[1:] {
			ratio := b.seconds(used[0]) / b.seconds(ours)
			logs[k] += math.Log(ratio)
			fmt.Fprintf(out, " %.1f× | %d |", ratio, ours.peakMiB)
		}
		fmt.Fprintln(out)
		if !b.keep && !slices.ContainsFunc(chosen[n+1:], func(later workload) bool { return later.input == w.input }) {
			_ = os.RemoveAll(filepath.Join(b.folder, w.input.name)) // else it goes at the end
		}
	}
	fmt.Fprint(out, "| **geometric mean** | | | |")
	for _, sum := range logs {
		fmt.Fprintf(out, " **%.1f×** | |", math.Exp(sum/float64(len(chosen))))
	}
	_, err = fmt.Fprintln(out)
	return err
}

func (b *bench) choose(names []string) ([]workload, error) {
	if b.rows < 1 || b.runs < 1 {
		return nil, errors.New("-rows and -runs must be at least 1")
	}
	for _, name := range b.via {
		if interfaces[name] == nil {
			return nil, fmt.Errorf("-via: %q is none of %s", name, slices.Sorted(maps.Keys(interfaces)))
		}
	}
	all := workloads()
	var chosen []workload
	for _, name := range names {
		n := slices.IndexFunc(all, func(w workload) bool { return w.name == name })
		if n < 0 {
			return nil, fmt.Errorf("no workload is called %q", name)
		}
		chosen = append(chosen, all[n])
	}
	if chosen == nil {
		return all, nil
	}
	return chosen, nil
}

func (b *bench) seconds(u usage) float64 {
	if b.byCPU {
		return u.cpu.Seconds()
	}
	return u.wall.Seconds()
}

// measure gives the median run of DuckDB, then of each interface. They take turns.
func (b *bench) measure(ctx context.Context, w workload) ([]usage, error) {
	if err := b.prepare(w); err != nil {
		return nil, err
	}
	runners := []runner{duckDB}
	for _, name := range b.via {
		runners = append(runners, interfaces[name])
	}
	runs := make([][]usage, len(runners))
	var want map[string]digest
	for range b.runs {
		for n, run := range runners {
			used, err := run(ctx, b, w)
			if err != nil {
				return nil, err
			}
			got, err := digests(filepath.Join(b.folder, outFolder), w.unordered)
			if err != nil {
				return nil, err
			}
			if n == 0 {
				want = got
			} else if len(got) == 0 || !maps.Equal(got, want) {
				return nil, fmt.Errorf("%s wrote %v, and DuckDB %v", b.via[n-1], got, want)
			}
			if err := b.clearOutput(); err != nil {
				return nil, err
			}
			runs[n] = append(runs[n], used)
		}
	}
	medians := make([]usage, len(runs))
	for n, all := range runs {
		slices.SortFunc(all, func(x, y usage) int { return cmp.Compare(b.seconds(x), b.seconds(y)) })
		medians[n] = all[len(all)/2]
	}
	return medians, nil
}

func (b *bench) clearOutput() error {
	folder := filepath.Join(b.folder, outFolder)
	return errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o750))
}

func (b *bench) prepare(w workload) error {
	write := func(ending, text string) error {
		return os.WriteFile(filepath.Join(b.folder, w.name+ending), []byte(strings.ReplaceAll(text, "${ROWS}", fmt.Sprint(b.rows))), 0o600)
	}
	err := errors.Join(b.clearOutput(), write(".ktr", transformation(w.steps)), write(".kjb", job(w.name+".ktr")),
		write(".sql", w.script()), w.input.write(b.folder, b.rows))
	if err == nil && w.second != nil {
		err = w.second.write(b.folder, b.rows)
	}
	return err
}
