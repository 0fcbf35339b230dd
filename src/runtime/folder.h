/* The user's folders. */
#ifndef CN_FOLDER_H
#define CN_FOLDER_H

enum { CN_PATH_BYTES = 4096 };

/* `given`, else the variable `own`, else clnum in the folder that the variable `xdg` names or in
 * `under_home`. Empty if there is none. */
void cn_locate_folder(char path[CN_PATH_BYTES], const char *given, const char *own, const char *xdg,
                      const char *under_home);

/* With its parents, for the user alone. A failure shows when the folder is used. */
void cn_create_folder(const char *path);

#endif
