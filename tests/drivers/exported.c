#include "exported.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void *exported_open(int file, size_t bytes) {
    struct stat status;
    REQUIRE(!fstat(file, &status), "the file is not open");
    if (!S_ISREG(status.st_mode) || (size_t)status.st_size < bytes)
        return NULL;
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    REQUIRE(start != MAP_FAILED, "the file cannot be mapped");
    close(file);
    return start;
}

void exported_close(void *start, size_t bytes) {
    munmap(start, bytes);
}

void exported_wait(uint64_t *semaphore, uint64_t value) {
    REQUIRE(*semaphore >= (value ? value : 1), "the semaphore has not been signalled");
    *semaphore = value ? *semaphore : 0;
}

void exported_signal(uint64_t *semaphore, uint64_t value) {
    REQUIRE(*semaphore < (value ? value : 1), "the semaphore is signalled already");
    *semaphore = value ? value : 1;
}
