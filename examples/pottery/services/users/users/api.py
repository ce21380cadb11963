from fastapi import Depends, FastAPI

from .accounts import Accounts

app = FastAPI()


@app.post("/users")
def register(form: dict, accounts: Accounts = Depends()):
    return accounts.insert(form)


@app.get("/users/{id}")
def profile(id: int, accounts: Accounts = Depends()):
    return accounts.find(id)
