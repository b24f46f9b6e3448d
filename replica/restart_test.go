//go:build !js

package replica

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
	"github.com/biota/biota/transport/udp"
)

func TestAServerOnUDPComesBackFromItsLog(t *testing.T) {
	path, secret, now := filepath.Join(t.TempDir(), "world.log"), NewSecret(), epoch
	var kept biota.Ref[thing]
	for life := range int8(2) {
		w, err := biota.NewWorld(schema)
		must(t, err)
		log, _, err := save.OpenLog(path, w)
		must(t, err)
		if life == 0 {
			kept = biota.Create(w, thing{SeenBy: everyone})
		}
		kept.Write(w).Small++

		var ends [2]*udp.Conn
		for i := range ends {
			ends[i], err = udp.Listen("127.0.0.1:0")
			must(t, err)
			defer ends[i].Close()
		}
		server, err := NewServer(newGame(), ServerConfig{Seats: 2, Transport: ends[0], Secret: secret, World: w, Timeout: time.Hour})
		must(t, err)
		equal(t, w.Len(), 1) // the last life's player is gone
		client, err := NewClient(newGame(), ClientConfig{Transport: ends[1], Server: ends[0].Addr(), Token: NewToken(secret, "", "ann", now.Add(time.Hour))})
		must(t, err)
		for start := now; !kept.Alive(client.World()) || differenceFromView(w, 0, client.World()) != ""; time.Sleep(time.Millisecond) {
			if now = now.Add(time.Millisecond); now.Sub(start) > time.Minute {
				t.Fatal(differenceFromView(w, 0, client.World()))
			}
			must(t, server.Update(now))
			must(t, log.Commit())
			must(t, client.Update(now, nil))
		}
		equal(t, kept.Read(client.World()).Small, life+1)
		must(t, log.Close()) // and the server is not, as in a crash
	}
}
