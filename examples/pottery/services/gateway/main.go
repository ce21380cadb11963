package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
)

func forwardTo(variable string) http.Handler {
	target, err := url.Parse(os.Getenv(variable))
	if err != nil {
		log.Fatalf("%s: %v", variable, err)
	}
	return httputil.NewSingleHostReverseProxy(target)
}

func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { w.Write([]byte("ok")) })
	for prefix, variable := range map[string]string{
		"/login": "AUTH_URL", "/users/": "USERS_URL", "/orders/": "ORDERS_URL", "/webhooks/": "PAYMENTS_URL",
	} {
		mux.Handle(prefix, forwardTo(variable))
	}
	log.Fatal(http.ListenAndServe(":8080", mux))
}
