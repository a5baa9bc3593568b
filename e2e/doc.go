// Package e2e tests a whole server from outside, through its API and through a real browser.
package e2e
