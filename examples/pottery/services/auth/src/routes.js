import express from "express";

export function routes(sessions) {
  const app = express();
  app.post("/login", async (req, res) => res.json(await sessions.start(req.body)));
  app.post("/logout", async (req, res) => res.json(await sessions.end(req.body)));
  app.post("/tokens/refresh", async (req, res) => res.json(await sessions.refresh(req.body)));
  return app;
}
