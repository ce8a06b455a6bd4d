#include "runtime-calls.h"
int main(void) { runtime_calls(); return 0; }
