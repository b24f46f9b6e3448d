// Serve builds Critters for the browser and serves it, with a relay for its matches.
package main

import (
	"crypto/rand"
	"fmt"

	"github.com/biota/biota/play/web"
)

func main() {
	web.Main(web.Site{Package: "github.com/biota/biota/examples/critters", Links: links})
}

func links(addr string) string {
	return fmt.Sprintf(`Alone:     http://%[1]s/
Host:      http://%[1]s/?host
Player 1:  http://%[1]s/?room=den&player=0#key=%[2]s
Player 2:  http://%[1]s/?room=den&player=1#key=%[2]s
      or:  go run ./examples/critters -relay ws://%[1]s/relay -room den -player 1 -key %[2]s
Give each player a window of their own: a browser stops a hidden tab.
`, addr, rand.Text())
}
