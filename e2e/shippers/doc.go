// Package shippers holds the tests in which other systems' real clients deliver to Logbay.
package shippers
