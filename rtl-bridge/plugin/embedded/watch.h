/* What the watcher, watch.c, and the program that starts a tool under it agree on. */
#pragma once

/* Variables of the environment. */
#define PQVP_WATCH_TOOL "PQVP_WATCH_TOOL" /* part of the name of the program to watch */
#define PQVP_WATCH_LOG "PQVP_WATCH_LOG"   /* the file to append to */
/* Where relative names of data start, if anywhere. */
#define PQVP_WATCH_FOLDER "PQVP_WATCH_FOLDER"
#define PQVP_WATCH_ROOT "PQVP_WATCH_ROOT" /* goes before the user's absolute names */
#define PQVP_WATCH_OWN "PQVP_WATCH_OWN"   /* more folders of the tool's own, between colons */

/* A relative name that begins so leads through a link to one of the user's folders. */
#define PQVP_WATCH_LINK "pqvp-folder-"

/* The watch ends if the tool creates a file of this name with fopen. */
#define PQVP_WATCH_END "pqvp-watch-end"

/* A record in the log is one of these, then a name, then a zero byte. */
#define PQVP_WATCH_STARTED '!'
#define PQVP_WATCH_FOUND '+'
#define PQVP_WATCH_MISSING '-'
