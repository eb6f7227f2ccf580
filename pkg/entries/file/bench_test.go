package file_test

import (
	"strconv"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

// BenchmarkManyFiles shows, by the time for each file at two sizes, that the work is linear.
func BenchmarkManyFiles(b *testing.B) {
	entries := jobtest.Entry("Copy", "COPY_FILES", lines(route("in", "a"))+tags("create_destination_folder", "add_result_filesname")) +
		jobtest.Entry("Move", "MOVE_FILES", lines(route("a", "b"))+tags("create_destination_folder")) +
		jobtest.Entry("Zip", "ZIP_FILE", tags("sourcedirectory=b", "zipfilename=z", "afterzip=1")) +
		jobtest.Entry("Unzip", "UNZIP", tags("zipfilename=z", "targetdirectory=b")) +
		jobtest.Entry("Delete", "DELETE_FOLDERS", lines("name=b"))
	for _, count := range []int{1000, 100_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			c := jobtest.Case{Job: jobtest.XML(entries, "Start > Copy + Move + Zip + Unzip + Delete"), Files: tree{}}
			for n := range count {
				c.Files["in/"+strconv.Itoa(n)] = "some text\n"
			}
			j, call := c.Load(b)
			for b.Loop() {
				if result, err := j.Run(b.Context(), call); !result.OK {
					b.Fatal("the job failed: ", err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/file")
		})
	}
}
