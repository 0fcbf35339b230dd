/* On a CPU, an output that is too large for the caches need not be read before it is written. */
#ifdef __x86_64__
#define STREAM __builtin_nontemporal_store
#define end_streaming __builtin_ia32_sfence
#else
#define STREAM(value, address) *(address) = (value)
#define end_streaming()
#endif
