package link

// WaitObserver is a transport that wants to know whether the session on it still waits
// for its match to start. A lobby gives its sessions one, so that it can tell a match
// that a player has left from a match that cannot start without that player.
type WaitObserver interface {
	// ObserveWaiting is called after each of the session's updates.
	ObserveWaiting(waiting bool)
}
