package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/biota/biota/transport/turn"
)

// iceFlags are the relay command's flags for STUN and TURN.
type iceFlags struct {
	stun, turn string
	config     turn.Config
}

func (i *iceFlags) define(f *pflag.FlagSet) {
	d := turn.Defaults()
	f.StringVar(&i.stun, "stun", "", "serve STUN at this UDP `address`, such as \":3478\"")
	f.StringVar(&i.turn, "turn", "", "serve STUN and TURN at this UDP `address`")
	f.StringVar(&i.config.Host, "ice-host", "", "the `host` at which members reach STUN and TURN (default the one in the relay's URL)")
	f.IntVar(&i.config.Allocations, "max-allocations", d.Allocations, "TURN allocations in all")
	f.IntVar(&i.config.PerMember, "max-member-allocations", d.PerMember, "TURN allocations of one member")
	f.IntVar(&i.config.PerAddress, "max-address-allocations", d.PerAddress, "TURN allocations from one address, loopback aside")
}

// listen starts the server that the flags ask for, or returns nil.
func (i *iceFlags) listen(f *pflag.FlagSet, byteRate int) (*turn.Server, error) {
	for _, name := range []string{"max-allocations", "max-member-allocations", "max-address-allocations"} {
		if f.Changed(name) && i.turn == "" {
			return nil, fmt.Errorf("relay: --%s limits TURN, which is off: add --turn, such as --turn :3478", name)
		}
	}
	i.config.Addr, i.config.STUNOnly, i.config.ByteRate = cmp.Or(i.turn, i.stun), i.turn == "", byteRate
	switch {
	case i.stun != "" && i.turn != "":
		return nil, errors.New("relay: --turn serves STUN too: leave out --stun")
	case i.config.Addr != "":
		return turn.Listen(i.config)
	case i.config.Host != "":
		return nil, errors.New("relay: --ice-host says where STUN and TURN are, which are off: add --stun or --turn")
	}
	return nil, nil
}

func (i *iceFlags) services() string {
	if i.config.STUNOnly {
		return "STUN"
	}
	return "STUN and TURN"
}
