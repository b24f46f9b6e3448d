package play

import (
	"hash/crc32"
	"strings"
)

var (
	adjectives = strings.Fields(`Amber Bold Brave Bright Brisk Calm Clever Cosy Daring Deft Eager Fair Fleet Gentle Glad Golden
		Happy Hardy Jolly Keen Kind Lively Lucky Merry Mighty Nimble Noble Proud Quiet Silver Sunny Swift`)
	animals = strings.Fields(`Badger Bear Beaver Bison Crane Deer Dolphin Eagle Falcon Finch Fox Gecko Hare Heron Koala Lark
		Lemur Lynx Marten Moose Newt Orca Otter Owl Panda Puffin Raven Robin Seal Tiger Wolf Wren`)
)

// usualName returns the name of a player who gives none. A lobby returns a seat to whoever
// has its name, so it is the same after a restart and seldom the same on two machines.
// There are only 1,024, so it gives away next to nothing of the machine.
func usualName(machine string) string {
	n := int(crc32.ChecksumIEEE([]byte(machine)) >> 1)
	return adjectives[n%len(adjectives)] + " " + animals[n/len(adjectives)%len(animals)]
}
