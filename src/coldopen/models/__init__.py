"""Model runtimes, behind the small protocols in protocols.

Several of the runtimes report their use to their makers unless told otherwise before they are
imported. They are all imported from this package, so it is the place to tell them.
"""

import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# OpenVINO and NNCF use stubs when this import fails. Their own opt-out is a file in the user's
# home folder, which is not ours to write.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
