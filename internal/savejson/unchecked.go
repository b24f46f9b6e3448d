package savejson

import "fmt"

// Unchecked is what a reader without the game could not judge. A saved schema has
// neither json tags nor methods, and does not say which structs are embedded.
type Unchecked struct {
	Count   int      // of the keys and values that are either a mistake or known to the game
	First   []string // the first few of them, each with its line and path
	Strings bool     // there are strings, which the game's types may refuse
}

func (u *Unchecked) count() int {
	if u == nil {
		return 0
	}
	return u.Count
}

// leaveToGame records that only the game can judge n, and reports whether reading may go
// on without it. format follows the path.
func (r *reader) leaveToGame(n node, format string, args ...any) bool {
	const shown = 20
	u := r.unchecked
	if u == nil || r.game != nil {
		return false
	}
	if u.Count++; u.Count <= shown {
		u.First = append(u.First, fmt.Sprintf("%s: %s %s", r.position(int(n.pos)), r.formatPath(r.path, true), fmt.Sprintf(format, args...)))
	}
	return true
}
