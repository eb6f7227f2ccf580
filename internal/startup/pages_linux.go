package startup

import (
	"syscall"
	"unsafe"
)

// adviseHugePages lets the next few MiB of the heap take a page fault for every 2 MiB, and not for every 4 KiB.
//
// Advice holds only for what is mapped already, and Go maps its heap as it needs it, in steps of 4 MiB. A block just
// over two steps has it map three. Nothing touches the block, so it takes no memory, and what is allocated next follows it.
func adviseHugePages() {
	const ahead = 8 << 20
	block := make([]byte, ahead+1)
	const page = 64 << 10 // the largest that Linux has
	end := (uintptr(unsafe.Pointer(&block[ahead])) + page) &^ (page - 1)
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, end, ahead, syscall.MADV_HUGEPAGE) // it is only advice
}
