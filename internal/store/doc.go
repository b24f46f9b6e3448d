// Package store holds a world's objects and their history, untyped. The root
// package puts types on it.
//
// Every change to an object goes through [Table.touch] first, which tells the
// three parties that care: the journal of the newest snapshot, the ownership
// notes and the checksum's cache. The rest of the package is those three, and
// the tables beneath them.
package store
