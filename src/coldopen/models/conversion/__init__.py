"""From a checkpoint to an OpenVINO model. Only the process that `hub` starts imports these."""
