// Package space has convex shapes in the plane, collision tests between them, and
// an index that finds a world's objects by position.
//
// It computes with integers, so it gives the same bits on every machine and in
// every later release. A game that uses floats converts with [fixed.FromFloat].
//
// Results are right to 1/1024 at coordinates up to ±1,000,000, for shapes and moves
// up to 10,000 long. A coordinate, a radius or a part of a move that is beyond
// ±134,217,728 counts as that limit.
package space
