// flags: -DCUDA_API_PER_THREAD_DEFAULT_STREAM
#include "driver-calls.h"
int main() { driver_calls(); }
