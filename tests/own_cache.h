/* A fixture that gives each test an empty compile cache, in a folder that does not exist yet. */
#ifndef OWN_CACHE_H
#define OWN_CACHE_H

extern char cache_folder[512];

void use_own_cache(void);
void restore_cache(void);

#endif
