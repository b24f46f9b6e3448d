// Package lobby gathers the players of a [rollback] match, over any transport. It has
// no socket, goroutine or clock of its own.
//
// One machine makes an [Invite] and calls [Host]. The others get the invite as a line of
// text, and call [ParseInvite] and [Join]. Each member has a name, a choice and a ready
// flag, and can chat. The host has the settings, and starts with whoever is there.
// Everybody then holds the same [Match].
//
// Call [Lobby.Update] in every frame, during the match too. The lobby shares its
// transport with the match, lets latecomers into it, and gathers the rematch.
package lobby
