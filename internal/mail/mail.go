// Package mail sends e-mail through the operator's SMTP server.
package mail

// Mailer sends mail. A nil one stands for a server that was started without --smtp.
type Mailer struct{}
