package replica

import (
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/replica/internal/wire"
)

// The two ends, as a channel names them.
const (
	serverEnd = 1
	clientEnd = 2
)

// helloCipher returns the cipher of one end's half of a handshake, so that neither can be
// sent its own words back.
func helloCipher(token *seal.Key, sender uint64) seal.HelloCipher {
	key := token.Derive(sender, 0, "handshake")
	return seal.NewHelloCipher(&key)
}

// newChannel returns one end of a connection, whose keys depend on a token's and on both ends' nonces.
func newChannel(token *seal.Key, client, server wire.Nonce, self uint64) *seal.Channel {
	key := token.Derive(0, 0, "connection "+string(client[:])+string(server[:]))
	return seal.NewChannel(&key, self, serverEnd+clientEnd-self, 0, 0)
}

func newNonce() wire.Nonce {
	key := seal.RandomKey()
	return wire.Nonce(key[:])
}
