//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func prefetch(chunks []row.Records, entries []entry, size int)
TEXT ·prefetch(SB), NOSPLIT, $0-56
	MOVQ chunks_base+0(FP), SI
	MOVQ entries_base+24(FP), DI
	MOVQ entries_len+32(FP), CX
	MOVQ size+48(FP), R8
	TESTQ CX, CX
	JZ   done

record:
	MOVL entry_chunk(DI), AX
	MOVL entry_offset(DI), BX
	LEAQ (AX)(AX*2), AX // a slice is three words
	ADDQ (SI)(AX*8), BX
	LEAQ -1(BX)(R8*1), DX

line:
	PREFETCHT0 (BX)
	ADDQ       $64, BX
	CMPQ       BX, DX
	JB         line
	PREFETCHT0 (DX)
	ADDQ       $entry__size, DI
	DECQ       CX
	JNZ        record

done:
	RET
