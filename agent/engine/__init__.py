"""The tuned CPU path: the three models as 8-bit graphs on ONNX Runtime."""

import os

# ONNX Runtime's official wheels report to Microsoft unless this is set before they start; with
# it, their Privacy.md says, no uploader, event or device id is made. Only this package imports
# the runtime, and Python runs this file before any module in it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
