#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* The number after `key` on the first line that starts with it, or `otherwise`. */
static double read_number(const char *folder, const char *name, const char *key, double otherwise) {
  char line[PATH_MAX];
  snprintf(line, sizeof line, "%s/%s", folder, name);
  FILE *file = fopen(line, "re");
  if (!file) return otherwise;
  double number = otherwise;
  while (fgets(line, sizeof line, file)) {
    if (strncmp(line, key, strlen(key)) != 0) continue;
    char *end;
    const double value = strtod(line + strlen(key), &end);
    if (end != line + strlen(key)) number = value;
    break;
  }
  fclose(file);
  return number;
}

/* The two versions of control groups, which batch systems and containers use to cap memory. */
static const struct {
  const char *controller, *mount, *limit, *resident;
} hierarchies[] = {{"::", "/sys/fs/cgroup", "memory.max", "anon "},
                   {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "}};

/* The least room in a control group and its ancestors. File cache gives way, so it does not count as used. */
static double room_in_group(int version, const char *group) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s%s", hierarchies[version].mount, group);
  double room = INFINITY;
  while (strlen(folder) >= strlen(hierarchies[version].mount)) {
    room = fmin(room, read_number(folder, hierarchies[version].limit, "", INFINITY) -
                          read_number(folder, "memory.stat", hierarchies[version].resident, 0));
    *strrchr(folder, '/') = '\0';
  }
  return room;
}

static double room_in_control_groups(void) {
  FILE *file = fopen("/proc/self/cgroup", "re");
  if (!file) return INFINITY;
  double room = INFINITY;
  char line[PATH_MAX / 2];
  while (fgets(line, sizeof line, file)) {
    line[strcspn(line, "\n")] = '\0';
    for (int version = 0; version < 2; version++) {
      const char *at = strstr(line, hierarchies[version].controller);
      if (at) room = fmin(room, room_in_group(version, at + strlen(hierarchies[version].controller)));
    }
  }
  fclose(file);
  return room;
}

static double room_under_limit(int resource, const char *usage) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return INFINITY;
  return (double)limit.rlim_cur - 1024 * read_number("/proc/self", "status", usage, 0);
}

/* The least of what the machine, the process's control groups and its resource limits leave. */
static double available_bytes(void) {
  const double machine = 1024 * read_number("/proc", "meminfo", "MemAvailable:", (double)(SIZE_MAX >> 12));
  const double process = fmin(room_under_limit(RLIMIT_AS, "VmSize:"), room_under_limit(RLIMIT_DATA, "VmData:"));
  return fmax(0, fmin(fmin(machine, process), room_in_control_groups()));
}

tw_status tw_memory_require(tw_context *context, double bytes, const char *what) {
  const double available = available_bytes();
  if (bytes <= available) return TW_OK;
  return TW_FAIL(context, TW_NO_MEMORY, "%s needs %.3g GB of memory, and %.3g GB are available", what, 1e-9 * bytes,
                 1e-9 * available);
}

void tw_memory_prefer_huge_pages(void *start, size_t bytes) {
  const size_t page = 2 << 20, skipped = (page - (uintptr_t)start % page) % page;
  if (bytes >= skipped + page) madvise((char *)start + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
}
