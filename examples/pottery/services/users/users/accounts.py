class Accounts:
    """The only writer of the user table."""

    rows: dict[int, dict] = {}

    def insert(self, form):
        account = {**form, "id": len(self.rows) + 1}
        self.rows[account["id"]] = account
        return account

    def find(self, id):
        return self.rows.get(id)
