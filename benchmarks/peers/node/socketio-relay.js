// Rolls two dice for each command and tells the table. It has no seats, rules or log, and stores nothing.
// Usage: node socketio-relay.js PORT
const { createServer } = require("node:http");
const { Server } = require("socket.io");

const http = createServer();
const io = new Server(http, { transports: ["websocket"] });
const heads = new Map();
const die = () => 1 + Math.floor(Math.random() * 6);

io.on("connection", (socket) => {
  const { table } = socket.handshake.auth;
  socket.join(table);
  socket.on("command", (command, acknowledge) => {
    const seq = (heads.get(table) ?? 0) + 1;
    heads.set(table, seq);
    io.to(table).emit("event", { seq, at: new Date().toISOString(), command, dice: [die(), die()] });
    acknowledge({ id: command.id, seq });
  });
});

http.listen(Number(process.argv[2]), "127.0.0.1");
