import express from "express";

export function routes(orders) {
  const app = express();
  app.post("/orders", async (req, res) => res.json(await orders.checkout(req.body)));
  app.get("/orders/:id", async (req, res) => res.json(await orders.find(req.params.id)));
  return app;
}
