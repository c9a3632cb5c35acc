"""The models on torch, for GPUs. A run on OpenVINO never imports this package."""
