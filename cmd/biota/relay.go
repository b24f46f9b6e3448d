package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/biota/biota/transport/relay"
)

func init() { commands = append(commands, relayCommand) }

func relayCommand() *cobra.Command {
	var addr, certFile, keyFile string
	var ice iceFlags
	config := relay.Defaults()
	cmd := &cobra.Command{
		Use:   "relay",
		Short: "Pass packets between players, for browsers and players behind NAT",
		Long: `Relay passes encrypted packets between the members of a room over WebSocket.
It prints its URL, reports its health at /healthz, and runs until interrupted.
Only this machine can reach it unless --listen says otherwise.

With --stun or --turn it also helps members that use WebRTC to reach each other
from behind NAT. Each needs one UDP port.`,
		Example: `  biota relay
  biota relay --listen :443 --tls-cert cert.pem --tls-key key.pem
  biota relay --listen :7780 --turn :3478`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := refuseZeroLimits(cmd.Flags()); err != nil {
				return err
			}
			server, err := ice.listen(cmd.Flags(), config.ByteRate)
			if err != nil {
				return err
			}
			if server != nil {
				defer server.Close()
				config.ICE = server.Grant
			}
			r, err := relay.New(config)
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal ends the process at once
			l, url, err := relay.Listen(addr, certFile, keyFile)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), url)
			if server != nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "Serving %s on UDP %v.\n", ice.services(), server.Addr())
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Relaying on %v. Press Ctrl+C to stop.\n", l.Addr())
			return r.Serve(ctx, l)
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&addr, "listen", relay.DefaultAddr, "`address` to listen on; \":7780\" lets other machines in, and port 0 picks a free port")
	f.StringVar(&certFile, "tls-cert", "", "serve TLS with this PEM certificate `file`")
	f.StringVar(&keyFile, "tls-key", "", "the certificate's PEM key `file`")
	f.IntVar(&config.Rooms, "max-rooms", config.Rooms, "rooms open at once")
	f.IntVar(&config.Members, "max-members", config.Members, "members in one room")
	f.IntVar(&config.Connections, "max-connections", config.Connections, "connections in all")
	f.IntVar(&config.PerAddress, "max-per-address", config.PerAddress, "connections from one address, loopback aside")
	f.IntVar(&config.PacketSize, "max-packet-size", config.PacketSize, "bytes in one packet")
	f.IntVar(&config.PacketRate, "max-packet-rate", config.PacketRate, "packets a second from one member")
	f.IntVar(&config.ByteRate, "max-byte-rate", config.ByteRate, "bytes a second from one member")
	f.DurationVar(&config.Timeout, "timeout", config.Timeout, "how long a connection may stay silent")
	f.StringSliceVar(&config.Origins, "origin", nil, "let in only pages from this `host`, such as \"*.example.com\", on any port unless one is given; may be repeated (default any)")
	ice.define(f)
	return cmd
}

// refuseZeroLimits exists because relay.Config reads 0 as the default, while
// someone who types it may mean "none" or "no limit".
func refuseZeroLimits(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(f *pflag.Flag) {
		if kind, v := f.Value.Type(), f.Value.String(); kind == "int" && v == "0" || kind == "duration" && v == "0s" {
			err = fmt.Errorf("relay: --%s is 0: give a positive value, or leave it out for %s", f.Name, f.DefValue)
		}
	})
	return err
}
