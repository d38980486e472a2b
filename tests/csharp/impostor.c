/* A library that is not the right clvec: of version VERSION, or without that export at all. */
#ifdef VERSION
const char *Clv_Version(void) { return VERSION; }
#else
int something_else(void) { return 0; }
#endif
