/* SPDX-License-Identifier: GPL-2.0 */
/* What runs the BPF collector once the devlat command has left. */
#ifndef DEVLAT_ENGINE_REFRESH_H
#define DEVLAT_ENGINE_REFRESH_H

#include <bpf/libbpf.h>

#include "store.h"

/* Picks the collector's programs for this kernel, before it is loaded. */
void refresh_prepare(struct bpf_object *collector);
int refresh_command_fd(struct bpf_object *collector);
int refresh_start(struct bpf_object *collector, const struct store *store);

#endif /* DEVLAT_ENGINE_REFRESH_H */
