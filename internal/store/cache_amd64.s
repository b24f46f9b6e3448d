//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func stream(dst, src unsafe.Pointer, n uintptr)
TEXT ·stream(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX

line:
	MOVOU  (SI), X0
	MOVOU  16(SI), X1
	MOVOU  32(SI), X2
	MOVOU  48(SI), X3
	MOVNTO X0, (DI)
	MOVNTO X1, 16(DI)
	MOVNTO X2, 32(DI)
	MOVNTO X3, 48(DI)
	ADDQ   $64, SI
	ADDQ   $64, DI
	SUBQ   $64, CX
	JNZ    line
	RET

// func fence()
TEXT ·fence(SB), NOSPLIT, $0-0
	SFENCE
	RET

// func prefetch(entries *entry, n int, chunks *unsafe.Pointer, size uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ entries+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ chunks+16(FP), DI
	MOVQ size+24(FP), DX

next:
	TZCNTQ     entry_mask(SI), AX // an older processor runs this as BSF, which serves as well
	MOVL       entry_page(SI), BX
	IMULQ      DX, AX
	ADDQ       (DI)(BX*8), AX
	PREFETCHT0 (AX)
	ADDQ       $entry__size, SI
	DECQ       CX
	JNZ        next
	RET
