package web_test

import "github.com/biota/biota/play/web"

// A program that builds a game for the browser and serves it, with a relay.
func ExampleMain() {
	web.Main(web.Site{Package: "example.com/comets"})
}
