// Package mail holds the job entries that send mail, fetch it and check addresses.
package mail
