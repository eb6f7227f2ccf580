// Package mail holds the steps that send mail, read it and check addresses.
package mail
