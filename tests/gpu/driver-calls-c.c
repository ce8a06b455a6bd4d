#include "driver-calls.h"
int main(void) { driver_calls(); return 0; }
