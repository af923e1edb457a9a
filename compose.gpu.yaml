# docker compose -f compose.yaml -f compose.gpu.yaml up --build
# Needs the NVIDIA Container Toolkit. The two workers share one GPU.
x-cuda-image: &cuda-image
  image: acrostream:0.1.0-cuda

x-on-gpu: &on-gpu
  <<: *cuda-image
  environment:
    # Not `auto`, which would quietly use the CPU if the GPU were missing.
    ACROSTREAM_DEVICE: cuda
  deploy:
    resources:
      reservations:
        devices:
          - {driver: nvidia, count: 1, capabilities: [gpu]}

services:
  secrets:
    <<: *cuda-image
    build:
      args: {TORCH: cuda}
  topics: *cuda-image
  list-updater: *cuda-image
  screening: *on-gpu
  expansion: *on-gpu
  api: *cuda-image
  traffic: *cuda-image
