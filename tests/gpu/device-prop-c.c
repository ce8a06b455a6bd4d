#include "device-prop.h"
int main(void) { read_fields(); return 0; }
