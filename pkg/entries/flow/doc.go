// Package flow holds the job entries that steer a job, set and test its variables, and run other files and programs.
package flow
