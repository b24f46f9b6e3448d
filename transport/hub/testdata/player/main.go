// Player is a client of the tests that run in network namespaces. Its arguments are the server's
// IP address, its own name, the host in its URL or "udp", and the size of its packets.
// It sends 60 packets a second, each with the time and a line about itself.
package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/biota/biota/transport/hub"
)

func main() {
	name, host := os.Args[2], os.Args[3]
	size, _ := strconv.Atoi(os.Args[4])
	config := hub.DialConfig{URL: "ws://" + host + "/play"}
	if host == "udp" {
		config.UDP = os.Args[1] + ":7777"
	}
	conn, err := hub.Dial(config)
	if err != nil {
		log.Fatal(err)
	}
	sent, echoes := 0, 0
	for range time.Tick(time.Second / 60) {
		var slowest int64
		for _, echo, ok := conn.Receive(); ok; _, echo, ok = conn.Receive() {
			echoes++
			slowest = max(slowest, time.Now().UnixNano()-int64(binary.LittleEndian.Uint64(echo)))
		}
		sent++
		packet := binary.LittleEndian.AppendUint64(nil, uint64(time.Now().UnixNano()))
		packet = fmt.Appendln(packet, name, conn.Path(), sent, echoes, slowest)
		_ = conn.Send(hub.Server, append(packet, make([]byte, max(0, size-len(packet)))...)) // which shows as a loss
	}
}
