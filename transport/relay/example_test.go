package relay_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"

	"github.com/biota/biota/transport/relay"
)

func Example() {
	r, err := relay.New(relay.Config{Rooms: 100})
	if err != nil {
		log.Fatal(err)
	}
	l, url, err := relay.Listen(relay.DefaultAddr, "", "")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(url)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := r.Serve(ctx, l); err != nil {
		log.Print(err)
	}
}

// A relay can share a server with the game's page.
func ExampleRelay_ServeHTTP() {
	r, err := relay.New(relay.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("web")))
	mux.Handle("/relay/", r) // members join at ws://localhost:8080/relay/
	log.Print(http.ListenAndServe("localhost:8080", mux))
}
