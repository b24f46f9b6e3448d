// Package bench measures biota beside baselines, in one run. Each benchmark has
// the sub-benchmarks "baseline" and "biota", and some have "cpp" for the same
// work in C++.
//
// "go run ./bench/table" runs them and prints the ratios.
package bench
