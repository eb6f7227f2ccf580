//go:build !linux

package startup

func adviseHugePages() {}
