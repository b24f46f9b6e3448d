// Package compat tests that the files and checksums of earlier releases still
// hold. Each folder in testdata was written by the release whose commit names
// it, and nothing in this repository can write it again.
package compat
