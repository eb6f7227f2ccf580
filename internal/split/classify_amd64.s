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
	TESTQ   CX, CX
	JZ      done

loop:
	VMOVDQU (SI), Y4
	VMOVDQU 32(SI), Y5
	MASK(Y0, 0)
	MASK(Y1, 8)
	MASK(Y2, 16)
	MASK(Y3, 24)
	ADDQ    $64, SI
	ADDQ    $32, DI
	DECQ    CX
	JNZ     loop

done:
	VZEROUPPER
	RET
