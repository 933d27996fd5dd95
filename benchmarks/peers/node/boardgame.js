// The smallest game in which anyone may roll at any time, on boardgame.io's server with its in-memory store.
// The state holds only the last roll, and undo is off, as both would make every update longer than the one before.
// Usage: node boardgame.js PORT
const { ActivePlayers } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");

const dice = {
  name: "dice",
  setup: () => ({ last: null }),
  moves: {
    roll: ({ G, playerID, random }, text) => {
      G.last = { by: playerID, text, dice: random.D6(2) };
    },
  },
  turn: { activePlayers: ActivePlayers.ALL },
  disableUndo: true,
};

// `port` goes straight to Node's `listen`, which is the only way to keep the server on loopback.
Server({ games: [dice], origins: [Origins.LOCALHOST] }).run({
  port: { host: "127.0.0.1", port: Number(process.argv[2]) },
});
