#include "os/identity.h"

#include "os/windows/wide.h"

bool clc_identify_path(const char *path, clc_file_identity *identity) {
    clc_wide_path wide;
    HANDLE file = CreateFileW(clc_widen(path, &wide), 0,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION facts = {0};
    GetFileInformationByHandle(file, &facts);
    CloseHandle(file);
    *identity = (clc_file_identity){facts.dwVolumeSerialNumber,
                                    (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                                    (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0};
    return true;
}
