#include <map>
#include "sample.h"
int main() { return std::array<float, 1>{lowest()}[0] < -1e38f ? 0 : 1; }
