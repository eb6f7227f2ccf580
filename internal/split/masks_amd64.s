//go:build !purego

#include "go_asm.h"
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

// MEASURE notes the length and the first byte of the value of record CX+n.
#define MEASURE(n, further, found) \
	MOVL    (tile_starts+4*n)(SI)(CX*4), AX; \
	SHRXL   R12, AX, DX; \
	ANDNL   AX, R13, BX; \
	SHRXQ   BX, (R11)(DX*1), BX; \
	TZCNTQ  BX, BX; \
	JCS     further; \
found: \
	MOVL    BX, (tile_lengths+4*n)(SI)(CX*4); \
	MOVBLZX (R10)(AX*1), AX; \
	MOVB    AX, (tile_firsts+n)(SI)(CX*1)

// FURTHER goes on where a value is longer than one word of the ends shows.
#define FURTHER(further, found) \
further: \
	ADDL   $8, DX; \
	TZCNTQ (R11)(DX*1), BX; \
	JCS    further; \
	LEAL   (BX)(DX*8), BX; \
	SUBL   AX, BX; \
	JMP    found

// Loads are done one by one, as gathering is slower on many processors, and all arithmetic for 8 records at once.
//
// func takeByMasksAVX2(t *tile, spans []row.Span, nulls []bool, text, ends []byte, enclosure int)
TEXT ·takeByMasksAVX2(SB), NOSPLIT, $0-112
	MOVQ t+0(FP), SI
	MOVQ spans_base+8(FP), DI
	MOVQ spans_len+16(FP), R9
	MOVQ nulls_base+32(FP), R8
	MOVQ text_base+56(FP), R10
	MOVQ ends_base+80(FP), R11
	MOVL $3, R12
	MOVL $-8, R13
	XORL CX, CX

measure:
	PREFETCHT0 1024(DI)(CX*8) // the spans of the next tile, which are in no cache yet
	MEASURE(0, further0, found0)
	MEASURE(1, further1, found1)
	MEASURE(2, further2, found2)
	MEASURE(3, further3, found3)
	ADDQ $4, CX
	CMPQ CX, R9
	JNE  measure

	MOVQ         enclosure+104(FP), AX
	VMOVD        AX, X8
	VPBROADCASTD X8, Y8
	VPCMPEQD     Y9, Y9, Y9 // -1
	XORL         CX, CX

finish:
	VMOVDQU   tile_starts(SI)(CX*4), Y0
	VPADDD    tile_lengths(SI)(CX*4), Y0, Y1
	VPSUBD    Y9, Y1, Y2
	VMOVDQU   Y2, tile_next(SI)(CX*4)
	VPMINUD   tile_limits(SI)(CX*4), Y2, Y2
	VMOVDQU   Y2, tile_starts(SI)(CX*4)
	VPMOVZXBD tile_firsts(SI)(CX*1), Y3
	VPCMPEQD  Y8, Y3, Y3 // -1 where enclosed
	VPSUBD    Y3, Y0, Y0
	VPADDD    Y3, Y1, Y1

	VPUNPCKLDQ   Y1, Y0, Y4
	VPUNPCKHDQ   Y1, Y0, Y5
	VMOVDQU      X4, (DI)(CX*8)
	VMOVDQU      X5, 16(DI)(CX*8)
	VEXTRACTI128 $1, Y4, 32(DI)(CX*8)
	VEXTRACTI128 $1, Y5, 48(DI)(CX*8)

	VPCMPEQD     Y0, Y1, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKSSDW    X1, X0, X0
	VPACKSSWB    X0, X0, X0
	VPABSB       X0, X0
	VMOVQ        X0, (R8)(CX*1)

	ADDQ $8, CX
	CMPQ CX, R9
	JNE  finish
	VZEROUPPER
	RET

	FURTHER(further0, found0)
	FURTHER(further1, found1)
	FURTHER(further2, found2)
	FURTHER(further3, found3)
