from fastapi import FastAPI, Request

app = FastAPI()


@app.post("/charges")
async def charge(order: dict, request: Request):
    return await request.app.state.provider.charge(order)


@app.post("/refunds")
async def refund(charge: dict, request: Request):
    return await request.app.state.provider.refund(charge)


@app.post("/webhooks/provider")
async def webhook(request: Request):
    await request.app.state.deliveries.accept(await request.body(), request.headers)
