package mailer

// Templates maps each event that we listen for to the message that it sends.
var Templates = map[string]string{
	"user.registered":   "welcome",
	"order.created":     "confirmation",
	"payment.succeeded": "receipt",
	"payment.failed":    "card-declined",
	"order.shipped":     "on-its-way",
}
