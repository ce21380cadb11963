module pottery.example/mailer

go 1.24
