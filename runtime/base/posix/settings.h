/* Folders that the environment names. */
#pragma once

/* The variable's value; NULL unless that is an absolute path. */
const char *absolute_setting(const char *variable);
/* The folder that the variable names, or else one below the user's home; NULL if there is neither.
 * The caller frees it. */
char *xdg_folder(const char *variable, const char *below_home);
