/* groups_guess.h: a CPU's way through the table of groups.
 *
 * It has no other thread to run while it waits for memory. So it first guesses that equal hashes
 * are equal keys, and then checks one column at a time. Each loop is short, and knows early what it
 * will read. */
#ifndef FO_EXEC_GROUPS_GUESS_H
#define FO_EXEC_GROUPS_GUESS_H

#include "exec/groups.h"

/* Replaces each hash by the first group that has it, or else by `count`. */
void fo_groups_guess(const fo_groups *groups, uint32_t *hashes, int64_t rows);
/* The same, but a new hash gets a slot and the next number. Lists the rows of those, whose keys the
 * caller must add, and gives how many there are. */
int64_t fo_groups_guess_adding(fo_groups *groups, const fo_batch *keys, uint32_t *hashes,
                               uint32_t *new_rows);
/* Marks the rows whose keys are not those of their guess, and tells whether there are any. */
bool fo_groups_check(const fo_groups *groups, const fo_batch *keys, const uint32_t *guesses,
                     uint8_t *wrong);

#endif
