/* A fixture that gives each test an empty compile cache, in a folder that does not exist yet. */
#ifndef OWN_CACHE_H
#define OWN_CACHE_H

#include <stddef.h>

extern char cache_folder[512];

void use_own_cache(void);
void restore_cache(void);
/* Gives the path of one entry, which there must be, and returns how many there are. */
size_t find_cache_entries(char *path, size_t room);

#endif
