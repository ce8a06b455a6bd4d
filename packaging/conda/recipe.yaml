package:
  name: sample
  version: "1"

source:
  path: ..

build:
  script:
    - eval "$(cudashim env)"
    - cmake -G Ninja -B build ${CMAKE_ARGS}
    - cmake --build build --target install

requirements:
  build: [cmake, ninja, gxx_linux-64 14.*, cuda-nvcc_linux-64, cuda-version 12.9.*]
  host: [cuda-cudart-dev, cuda-cudart-static, cuda-version 12.9.*]
