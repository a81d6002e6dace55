/* SPDX-License-Identifier: GPL-2.0 */
/* The directory of pins, which is all that stays behind of "devlat start". */
#ifndef DEVLAT_ENGINE_PINS_H
#define DEVLAT_ENGINE_PINS_H

#include <stdbool.h>

/* Each is pinned last, so a start that was killed has neither. */
#define PIN_BPF_READY	 "command"
#define PIN_MIRROR_READY "mirror"
/* Begins the name of each link of the BPF engine. */
#define PIN_LINK "link-"

/* Keeps other starts and stops out until the descriptor is closed. */
int pins_lock(void);
int pins_create(void);
bool pin_exists(const char *name);
/* These two print nothing, and return -errno. */
int pin_open(const char *name);
int pin_add(int fd, const char *name);

/* Unpins what @pattern matches; pins_settle() waits until it is detached. */
int pins_remove(const char *pattern);
void pins_settle(void);
int pins_remove_all(void);

#endif /* DEVLAT_ENGINE_PINS_H */
