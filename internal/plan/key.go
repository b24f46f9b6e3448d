package plan

// KeyFault returns why t cannot be the key of an index or of a biota.Map, or nil if it can.
func (t *Type) KeyFault() *Fault {
	why := keyProblem(t)
	if why == "" && t.Owns {
		why = "a strong handle"
	}
	if why == "" {
		return nil
	}
	return Faultf("holds %s, which a key may not: use booleans, integers, strings, weak handles, Defs, and arrays and structs of those", why)
}
