/* Runs builds of blas_client.c as plug-ins, each in a scope of its own: first one at a time, so that they
 * take each other's addresses, and then side by side. Usage: blas_loader ROUNDS PLUG-IN... */
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

static void *open_plugin(const char *name) {
    void *plugin = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!plugin) {
        puts(dlerror());
        exit(1);
    }
    return plugin;
}

static void use(void *plugin) {
    (__extension__(void (*)(void)) dlsym(plugin, "use_blas"))();
    if ((__extension__(double (*)(void)) dlsym(plugin, "end_in_blas"))() != 6) {
        puts("a call that left no return address went astray");
        exit(1);
    }
}

int main(int count, char **arguments) {
    const long rounds = strtol(arguments[1], nullptr, 10);
    size_t settled = 0;
    for (long round = 0; round < rounds; round++) {
        settled = round <= rounds / 2 ? mallinfo2().uordblks : settled;
        for (int i = 2; i < count; i++) {
            void *plugin = open_plugin(arguments[i]);
            use(plugin);
            dlclose(plugin);
            if (getenv("LD_PRELOAD") && dlopen(arguments[i], RTLD_NOW | RTLD_NOLOAD))
                return printf("%s stays loaded\n", arguments[i]), 1;
        }
    }
    if (rounds > 2 && mallinfo2().uordblks > settled + 4096)
        return printf("%zu bytes were lost\n", mallinfo2().uordblks - settled), 1;
    for (int turn = 0; turn < 2; turn++)
        for (int i = 2; i < count; i++)
            use(open_plugin(arguments[i]));
    puts("right");
}
