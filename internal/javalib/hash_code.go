package javalib

// HashCode is Java's hashCode, for values that are not null.
func HashCode(v Value) int32 { return hash(v) }
