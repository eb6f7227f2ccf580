//go:build slow

package faults_test

import "testing"

func TestTheWaitForAServerEnds(t *testing.T) { tryWaits(t, false) }
