package rollback

// How the package works. This is for those who change it; docs/netplay-protocol.md
// specifies the packets.
//
// A Session is a typed wrapper around a node, which handles inputs as bytes. Each
// Update runs node.update once: receive, collect messages, connect, follow, vote, run
// ticks, compare checksums, serve saves, send.
//
// # Roles
//
// A view lists which peer has each player's seat. Views are numbered by epoch. A
// node is waiting until it knows a view. It is then a member if it has taken seats
// in that view, and otherwise a follower: a spectator, or a player who is joining.
// role.go has the roles and every transition between them.
//
// Members send their inputs to each other and guess those that are missing. A tick
// is final once every member has everybody's inputs for it, and confirmed on a node
// whose world has run it with those inputs. Followers never guess: they run rows,
// each the final inputs of one tick, which they get from one member, their upstream.
//
// There are two kinds of packet after the handshake. A status carries everything but
// saves, and repeats what is not acknowledged. A chunk carries a part of a save.
//
// # Parts
//
// Each part of a node owns some state and has pointers to the parts that it uses,
// which are all above it in this list. No part points back to the node. When a part
// finds that the role must change or the session must fail, it returns that to the node.
//
//	config          config.go      the options and the Match
//	network         network.go     the links to other peers, and the clock
//	matchCopy       matchcopy.go   the world, its input log and its timeline
//	membership      membership.go  the role, the view, and the vote on the next view
//	greeter         greet.go       what a handshake says, and who gets a link
//	shutdown        shutdown.go    whether the node is leaving, and why
//	notifier        notice.go      the notices for the game
//	typedGame       game.go        the game's callbacks and the recorder, behind gameAdapter
//	follower        follow.go      the upstream, downloading a save, catching up
//	connector       connect.go     dialling, refusals and time-outs; start.go makes the first view
//	runner          play.go        which ticks run, and how fast
//	desyncDetector  checksum.go    comparing checksums, and exchanging worlds after a desync
//	saveServer      serve.go       sending saves to peers that ask
//	inputExchange   input.go       inputs and rows, between the log and packets; early.go holds those that overtake
//	messenger       message.go     the game's messages, in a reliable stream on each link
//	sender          send.go        building statuses, and when to send them
//
// # A rejoin, step by step
//
// Player J's program has restarted, and the other members have played on.
//
//  1. The members drop J's old session. Its link times out, so membership.stepVote
//     chooses a view without it, and the seat is vacant.
//  2. J's new node is waiting. connector.dial starts a handshake with each address
//     in Match.Peers, and link.Mesh makes a link to each peer that responds.
//  3. A member sees epoch 0 in J's status, and attaches its view (sender.buildStatus).
//     J takes it (node.receiveView, node.enterMatch) and is now a follower. Members
//     also send the addresses of those that J cannot reach (connector.contactFor).
//  4. J picks an upstream (follower.chooseUpstream). It does not have the match's
//     world, so follower.step starts a download, which J's statuses then request.
//  5. The upstream saves its latest confirmed tick and sends it in chunks
//     (saveServer.serve). J collects them (follower.receiveChunk) and loads the
//     save (node.loadSave).
//  6. J asks for the rows after the save. The upstream sends them
//     (inputExchange.pending), J logs them (inputExchange.receive), and
//     runner.run plays them at up to 16 times the normal speed.
//  7. Within half a second of its upstream, J asks for a seat (follower.step).
//  8. Once J can reach every member, the members' leader proposes a view that seats
//     it (membership.findJoiner, member.Vote.Step). The view starts at FirstTick, but
//     J's player is present only from the seat's FromTick, about 1.25 s later. Each
//     member adopts the view when it is chosen (node.adoptView).
//  9. J receives that view as in step 3. When it has the rows up to FirstTick it
//     becomes a member (node.takeSeats) and stops following. It hurries to draw even
//     with the others (runner.chooseSpeed), and sends inputs from FromTick on
//     (runner.submitInputs).
//  10. When FromTick is confirmed, every peer reports PlayerJoined (notifier.tickConfirmed).
//
// A session that was only cut off or asleep keeps its node. It learns from a later
// view that it was dropped, becomes a follower (node.adoptView) and goes on from step
// 4. It needs no save unless it is over 4 s behind or the rows that it needs are gone.
