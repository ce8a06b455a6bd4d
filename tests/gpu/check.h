/* Every call's status is part of the output, so that the two builds must also agree on what fails. */
#include <stdio.h>
#define SHOW(call) printf("%s = %d\n", #call, (int)(call))
