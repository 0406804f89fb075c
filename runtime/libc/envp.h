/* The environment as the third argument of main(), which few programs use. */
#pragma once

char **envp_for_main(void);

/* At the run's end: if a rank has read it, tells the supervisor that any variable may matter. */
void envp_tell_if_read(void);

/* The command may have put TLS_ROOM_LIBRARY first in LD_PRELOAD, which is not the program's affair.
 */
void envp_drop_tls_room(void);
