module pottery.example/gateway

go 1.24
