//go:build !purego

#include "textflag.h"

// MASK stores the bits of the bytes in Y4 and Y5 that equal those of want.
#define MASK(want, offset) \
	VPCMPEQB  want, Y4, Y6; \
	VPCMPEQB  want, Y5, Y7; \
	VPMOVMSKB Y6, AX; \
	VPMOVMSKB Y7, BX; \
	SHLQ      $32, BX; \
	ORQ       BX, AX; \
	MOVQ      AX, offset(DI)

#define SPREAD(x, y) \
	VMOVD        AX, x; \
	VPBROADCASTB x, y

// func classifyAVX2(blocks []block, text []byte, separator, enclosure byte)
TEXT ·classifyAVX2(SB), NOSPLIT, $0-50
	MOVQ    blocks_base+0(FP), DI
	MOVQ    blocks_len+8(FP), CX
	MOVQ    text_base+24(FP), SI
	MOVBLZX separator+48(FP), AX
	SPREAD(X0, Y0)
	MOVBLZX enclosure+49(FP), AX
	SPREAD(X1, Y1)
	MOVL    $10, AX
	SPREAD(X2, Y2)
	MOVL    $13, AX
	SPREAD(X3, Y3)
	VPCMPEQB X8, X8, X8 // a carry-less product with all ones is a prefix XOR
	TESTQ   CX, CX
	JZ      done

loop:
	VMOVDQU (SI), Y4
	VMOVDQU 32(SI), Y5
	MASK(Y0, 0)
	MASK(Y1, 8)
	VMOVQ   AX, X6
	VPCLMULQDQ $0, X8, X6, X6
	VMOVQ   X6, 32(DI)
	MASK(Y2, 16)
	MASK(Y3, 24)
	ADDQ    $64, SI
	ADDQ    $40, DI
	DECQ    CX
	JNZ     loop

done:
	VZEROUPPER
	RET

// func takeByMasksBMI(spans []row.Span, nulls []bool, cursors []row.Span, text, ends []byte, enclosure int)
TEXT ·takeByMasksBMI(SB), NOSPLIT, $0-128
	MOVQ spans_base+0(FP), DI
	MOVQ nulls_base+24(FP), R8
	MOVQ cursors_base+48(FP), SI
	MOVQ cursors_len+56(FP), R9
	MOVQ text_base+72(FP), R10
	MOVQ ends_base+96(FP), R11
	MOVQ enclosure+120(FP), R12
	XORL CX, CX
	CMPQ CX, R9
	JEQ  done

row:
	MOVL    (SI)(CX*8), AX  // start
	MOVL    4(SI)(CX*8), BX
	CMPL    BX, AX
	CMOVLCS BX, AX
	MOVL    AX, DX
	SHRL    $3, DX
	MOVL    AX, BX
	ANDL    $7, BX
	SHRXQ   BX, (R11)(DX*1), BX
	TZCNTQ  BX, BX
	JCS     further
	ADDL    AX, BX          // end

found:
	LEAL    1(BX), DX
	MOVL    DX, (SI)(CX*8)
	MOVBLZX (R10)(AX*1), DX
	XORL    R12, DX
	CMPL    DX, $1          // carries for an enclosure
	SBBL    DX, DX
	SUBL    DX, AX
	ADDL    DX, BX
	CMPL    AX, BX
	SETEQ   (R8)(CX*1)
	SHLQ    $32, BX
	ORQ     BX, AX
	MOVQ    AX, (DI)(CX*8)
	INCQ    CX
	CMPQ    CX, R9
	JNE     row

done:
	RET

further:
	ADDL   $8, DX
	TZCNTQ (R11)(DX*1), BX
	JCS    further
	LEAL   (BX)(DX*8), BX
	JMP    found
