//go:build !linux

package chrome

func smallSharedMemory() bool { return false }
