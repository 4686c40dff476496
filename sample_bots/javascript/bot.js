// A Durak bot to build on. Try it with `arena check .` and `arena match . lowest`.
// The arena installs package.json itself. bot.proto explains every field of a turn.
const grpc = require("@grpc/grpc-js");
const protoLoader = require("@grpc/proto-loader");

const rank = (card) => Math.floor(card / 10);
const suit = (card) => card % 10;

// Returns one of turn.legalMoves: here the lowest card, trumps last.
function play(turn) {
  const cost = ({ card }) => {
    if (!card) return Infinity; // take or pass
    return rank(card) + (suit(card) === suit(turn.trumpCard) ? 100 : 0);
  };
  return turn.legalMoves.reduce((best, move) => (cost(move) < cost(best) ? move : best));
}

// An error in play() forfeits that round alone, and the arena shows its text.
function answer(turn) {
  try {
    return { move: play(turn) };
  } catch (error) {
    return { error: String(error.stack ?? error) };
  }
}

const definition = protoLoader.loadSync(`${__dirname}/bot.proto`, { defaults: true });
const { BotService } = grpc.loadPackageDefinition(definition).arena.v1;
const arena = new BotService(process.env.ARENA_ADDRESS, grpc.credentials.createInsecure(), {
  "grpc.enable_http_proxy": 0,
});
const stream = arena.play();

// More tables are quicker. Then keep any memory of a game by turn.tableId, and answer only as
// many turns as the time limit allows: the rest are asked again.
stream.write({ hello: { protocolVersion: 1, maxTables: 1, token: process.env.ARENA_TOKEN } });
stream.on("data", (request) => {
  stream.write({ reply: { requestId: request.id, answers: request.turns.map(answer) } });
});
stream.on("end", () => process.exit(0));
stream.on("error", (error) => {
  console.error(error.message);
  process.exit(1);
});
