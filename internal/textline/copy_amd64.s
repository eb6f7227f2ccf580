//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func copyPlainSSE2(l *Lines, q *quoting, at *position)
//
//	R8  the row               DI  the end of the text so far
//	R9  the column's cells    R10 the end of the text's room, less the slack
//	R11 the end of the cells  R12 l
//	SI  the value             CX  its length
TEXT ·copyPlainSSE2(SB), NOSPLIT, $0-24
	MOVQ l+0(FP), R12
	MOVQ q+8(FP), AX
	MOVQ quoting_separatorWord(AX), X1
	PUNPCKLQDQ X1, X1
	MOVQ quoting_enclosureWord(AX), X2
	PUNPCKLQDQ X2, X2
	MOVQ $0x0d0d0d0d0d0d0d0d, AX
	MOVQ AX, X3
	PUNPCKLQDQ X3, X3

	MOVQ  Lines_text(R12), DI
	MOVQ  Lines_text+16(R12), R10
	CMPQ  R10, $const_slack
	JLT   untouched
	LEAQ  -const_slack(DI)(R10*1), R10
	ADDQ  Lines_text+8(R12), DI
	MOVQ  at+16(FP), AX
	MOVQ  position_row(AX), R8
	MOVQ  position_column(AX), R9
	IMULQ $cells__size, R9
	ADDQ  Lines_cells(R12), R9
	MOVQ  Lines_cells+8(R12), R11
	IMULQ $cells__size, R11
	ADDQ  Lines_cells(R12), R11
	MOVQ  Lines_starts+8(R12), R13
	DECQ  R13
	CMPQ  R8, R13
	JGE   untouched

value:
	MOVQ cells_spans(R9), AX
	MOVL (AX)(R8*8), SI
	MOVL 4(AX)(R8*8), CX
	LEAQ const_slack(CX), AX
	CMPQ AX, cells_text+8(R9)
	JGT  stop
	SUBL SI, CX
	CMPL CX, cells_shortest(R9)
	JCS  stop
	LEAQ (DI)(CX*1), DX
	CMPQ DX, R10
	JHI  stop
	ADDQ cells_text(R9), SI
	XORL BX, BX
	CMPB cells_guarded(R9), $0
	JNE  guarded

plain:
	MOVOU (SI)(BX*1), X0
	MOVOU X0, (DI)(BX*1)
	ADDQ  $16, BX
	CMPQ  BX, CX
	JLT   plain

copied:
	MOVQ cells_afterWord(R9), AX
	MOVQ AX, (DX)
	ADDQ cells_afterLen(R9), DX
	MOVQ DX, DI
	ADDQ $cells__size, R9
	CMPQ R9, R11
	JNE  value

	INCQ R8
	MOVQ Lines_cells(R12), R9
	SUBQ Lines_text(R12), DX
	MOVQ Lines_starts(R12), AX
	MOVQ DX, (AX)(R8*8)
	CMPQ R8, R13
	JLT  value

stop:
	SUBQ Lines_text(R12), DI
	MOVQ DI, Lines_text+8(R12)
	MOVQ R9, AX
	SUBQ Lines_cells(R12), AX
	XORL DX, DX
	MOVL $cells__size, CX
	DIVL CX
	MOVQ at+16(FP), BX
	MOVQ R8, position_row(BX)
	MOVQ AX, position_column(BX)

untouched:
	RET

guarded:
	MOVOU    (SI)(BX*1), X0
	MOVOU    X0, (DI)(BX*1)
	MOVO     X0, X4
	MOVO     X0, X5
	PMINUB   X3, X5
	PCMPEQB  X0, X5
	PCMPEQB  X1, X0
	PCMPEQB  X2, X4
	POR      X4, X0
	POR      X5, X0
	PMOVMSKB X0, AX

	// With a mark past the block, AX becomes the place of the first suspect or else of the next block.
	ORL  $0x10000, AX
	BSFL AX, AX
	ADDQ BX, AX
	CMPQ AX, CX
	JGE  copied
	ADDQ $16, BX
	CMPQ AX, BX
	JEQ  guarded
	JMP  stop
