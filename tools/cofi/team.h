/* What the program does when a launcher has started it on several processes. */
#ifndef PROGRAM_TEAM_H
#define PROGRAM_TEAM_H

#include <cofi/cofi.h>

/*
 * Returns only in the one process that is to run the command in `argv`. The others work for it and
 * exit. All exit if there are several, and the command is not one that they can share.
 */
void team_gather(char **argv, bool can_share);

/* NULL for a process that is alone. */
cofi_team *team_gathered(void);

#endif
