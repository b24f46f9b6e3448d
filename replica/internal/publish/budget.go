package publish

// The bundle, the messages and the other objects each have an account of bytes, so that none of
// them can starve another. Each tick's bytes pay for the last tick's headers first. The rest
// is shared equally among the accounts that are not full, so one that is alone in need gets it all.
// An account that has anything may be overdrawn by one packet, or nothing large could ever go.

type account int

const (
	forBundle account = iota
	forMessages
	forObjects
	accounts
)

type budget struct {
	perTick int
	balance [accounts]int
	headers int // bytes that were sent, and that no account has paid for
}

func (b *budget) refill() {
	income := max(b.perTick-b.headers, 0)
	b.headers -= b.perTick - income
	for range accounts {
		needy := 0
		for a := range accounts {
			if b.space(a) > 0 {
				needy++
			}
		}
		for a := forBundle; a < accounts && needy > 0; a++ {
			if space := b.space(a); space > 0 {
				share := min(income/needy, space)
				b.balance[a], income, needy = b.balance[a]+share, income-share, needy-1
			}
		}
	}
}

// space returns how much more an account can hold. The objects' holds two ticks' worth, since
// what was too little for the next in line would otherwise go to waste.
func (b *budget) space(a account) int {
	if a == forObjects {
		return 2*b.perTick - b.balance[a]
	}
	return b.perTick - b.balance[a]
}

func (b *budget) pay(a account, bytes int) {
	b.balance[a] -= bytes
	b.headers -= bytes
}
