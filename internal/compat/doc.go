// Package compat tests that the files and checksums of earlier releases still
// hold. Each folder in testdata was written once, by the first release that had
// what it holds, and nothing in this repository can write it again.
package compat
