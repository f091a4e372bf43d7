package chrome

import "syscall"

// smallSharedMemory spots a container's default /dev/shm, in which large pages crash.
func smallSharedMemory() bool {
	var shm syscall.Statfs_t
	return syscall.Statfs("/dev/shm", &shm) != nil || shm.Blocks*uint64(shm.Bsize) < 512<<20
}
