/* The environment variables of the drop-ins. */
#ifndef CN_SETTINGS_H
#define CN_SETTINGS_H

#include <stddef.h>

typedef enum cn_mode { CN_AUTO, CN_ALWAYS, CN_NEVER } cn_mode;

cn_mode cn_offload_mode(void);
bool cn_is_reporting(void);

/* SIZE_MAX if the user has set no limit. */
size_t cn_piece_bytes(void);

typedef enum cn_topic { CN_ABOUT_MODE, CN_ABOUT_REPORT, CN_ABOUT_PIECES, CN_ABOUT_DEVICE } cn_topic;

/* Prints a line on stderr, unless a drop-in of this process has printed one on that topic. */
[[gnu::format(printf, 2, 3)]] void cn_complain(cn_topic topic, const char *format, ...);

#endif
