// Package hub connects one server with many clients that do not trust each other: native ones
// over UDP, and browsers over WebSocket and WebRTC, all at once. It suits package replica.
//
// The server calls [Listen], and serves the result at some path over HTTP. A client, native or in
// a browser, calls [Dial]. Clients cannot reach each other, and choose no address or name.
//
// A native program that imports this package compiles pion's WebRTC. One that needs only UDP can
// use package transport/udp, at either end.
package hub
