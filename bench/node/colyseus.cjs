// The replication benchmarks' work, on @colyseus/schema. Standard input gives the objects and their
// moves as JSON. It prints the bytes of a tick, and the nanoseconds to encode and to decode one.
const { schema, t, Encoder, Decoder } = require("@colyseus/schema");
const { Rounded, Ticks, Units, Movers, Moves } = JSON.parse(require("fs").readFileSync(0, "utf8"));

const number = () => (Rounded ? t.uint16() : t.float32());
const Unit = schema({ x: number(), y: number(), angle: number(), health: t.uint8(), name: t.string() }, "Unit");
const State = schema({ units: t.array(Unit) }, "State");

// Rounding is done beforehand, so that Colyseus is not timed for it.
const scaled = (v, range) => (Rounded ? Math.round((v / range) * 65536) & 65535 : Math.fround(v));
const place = (u) => ({ x: scaled(u.X, 1000), y: scaled(u.Y, 1000), angle: scaled(u.Angle, 2 * Math.PI) });
const moves = Moves.map((tick) => tick.map(place));

Encoder.BUFFER_SIZE = 1 << 20;
const server = new State(), client = new State();
const encoder = new Encoder(server), decoder = new Decoder(client);
for (const u of Units) server.units.push(new Unit().assign({ ...place(u), health: u.Health, name: u.Name }));
decoder.decode(encoder.encodeAll());
encoder.discardChanges();
const movers = Movers.map((i) => server.units[i]);

function run(ticks) {
  let bytes = 0, encode = 0, decode = 0;
  for (let tick = 0; tick < ticks; tick++) {
    const to = moves[tick % moves.length], start = performance.now();
    for (let i = 0; i < movers.length; i++) {
      const u = movers[i];
      u.x = to[i].x;
      u.y = to[i].y;
      u.angle = to[i].angle;
    }
    const changes = encoder.encode();
    encoder.discardChanges();
    const encoded = performance.now();
    decoder.decode(changes);
    decode += performance.now() - encoded;
    encode += encoded - start;
    bytes += changes.length;
  }
  return { Bytes: bytes / ticks, Encode: (1e6 * encode) / ticks, Decode: (1e6 * decode) / ticks };
}

run(3000); // for the compiler to warm up
const result = run(Ticks);
require("assert").deepStrictEqual(client.toJSON(), server.toJSON());
console.log(JSON.stringify(result));
