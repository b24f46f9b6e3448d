// Web builds the game for the browser, and serves it with a relay for its matches.
package main

import (
	_ "embed" // for the page

	"github.com/biota/biota/play/web"
)

//go:embed index.html
var page []byte

func main() {
	web.Main(web.Site{Package: "github.com/biota/biota/cmd/biota/internal/stardust", Page: page})
}
