// Package fixed is 64-bit fixed-point arithmetic that gives the same bits on
// every machine, which Go's floats do not.
//
// A [Num] counts steps of 2^-32, so it spans -2147483648 to just under
// 2147483648 with nine decimal places. Add, subtract, negate and compare with
// Go's operators, and scale by a whole number with * and /. Multiply and
// divide two Nums with [Num.Mul] and [Num.Div]: a*b compiles, but is wrong by
// a factor of 2^32.
//
//	const gravity = 981 * fixed.One / 100
//	vel += gravity.Mul(dt)
//
// # Rounding
//
// A result is the nearest Num, with ties away from zero, unless its comment
// gives an error bound in steps. Negating an input therefore mirrors the result
// exactly, and a simulation drifts in no direction.
//
// # Overflow
//
// Go's operators wrap round, as for any int64. So do the calls that sit in
// inner loops: Mul and Lerp, and a vector's Add, Sub, Neg, Scale and Rotate.
// Everything else saturates at [Min] or [Max], and no intermediate value
// overflows before the result does.
//
// Dividing by zero panics, as it does for integers, and so does an argument
// outside a function's domain. Normalizing a zero vector gives zero.
package fixed
